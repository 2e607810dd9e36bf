import sys

from plumbing import Response, serve_http

if __name__ == "__main__":
    if sys.argv[1:] != ["serve"]:
        raise SystemExit("usage: main.py serve")
    serve_http(lambda request: Response(501, {"error": "no_books_yet"}))
