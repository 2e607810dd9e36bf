from finder.api import Service

from plumbing import data_dir, serve_http

if __name__ == "__main__":
    serve_http(Service(data_dir()))
