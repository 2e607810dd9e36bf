import plumbing


def application(request: plumbing.Request) -> plumbing.Response:
    return plumbing.Response(501, {"error": f"{request.method} {request.path} is not built yet"})


if __name__ == "__main__":
    plumbing.serve_http(application)
