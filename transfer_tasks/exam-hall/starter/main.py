import sys

from plumbing import Request, Response, serve_http


def doors_closed(request: Request) -> Response:
    return Response(503, {"error": "no_exams_yet"})


if __name__ == "__main__":
    if sys.argv[1:2] != ["hall"]:
        sys.exit("main.py knows one word so far: hall")
    serve_http(doors_closed)
