from plumbing import Response, serve_http

serve_http(lambda request: Response(501, {"error": "not_written_yet"}))
