from plumbing import Request, Response, serve_http


def application(request: Request) -> Response:
    return Response(501, {"error": "not-implemented"})


if __name__ == "__main__":
    serve_http(application)
