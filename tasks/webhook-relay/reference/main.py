from relay import api, storage

from plumbing import serve_http

if __name__ == "__main__":
    storage.prepare()
    serve_http(api.router)
