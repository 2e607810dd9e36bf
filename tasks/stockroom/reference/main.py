from stockroom.web import handle, prepare

from plumbing import serve_http

if __name__ == "__main__":
    prepare()
    serve_http(handle)
