from mergeq.routes import api

from plumbing import serve_http

if __name__ == "__main__":
    serve_http(api)
