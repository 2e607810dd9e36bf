import sys

from plumbing import Request, Response, serve_http


def application(request: Request) -> Response:
    return Response(501, {"error": "not_implemented"})


if __name__ == "__main__":
    if sys.argv[1:] == ["serve"]:
        serve_http(application)
    sys.exit("usage: main.py serve")
