import plumbing


def relay(request: plumbing.Request) -> plumbing.Response:
    return plumbing.Response(501, {"error": "coming_soon"})


if __name__ == "__main__":
    plumbing.serve_http(relay)
