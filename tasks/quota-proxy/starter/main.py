from plumbing import Request, Response, serve_http


def handle(request: Request) -> Response:
    return Response(501, "The proxy is not written yet.\n")


if __name__ == "__main__":
    serve_http(handle)
