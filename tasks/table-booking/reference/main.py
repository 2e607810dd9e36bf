from maitre.web import application

from plumbing import serve_http

if __name__ == "__main__":
    serve_http(application)
