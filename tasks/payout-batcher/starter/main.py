from plumbing import Response, serve_http

if __name__ == "__main__":
    serve_http(lambda request: Response(501, {"problem": "not_implemented"}))
