import sys

from plumbing import Response, serve_http

if sys.argv[1:] == ["office"]:
    serve_http(lambda request: Response(501, {"error": "not_written_yet"}))
sys.exit("usage: main.py office")
