import os

from drive.gateway import Gateway

from plumbing import data_dir, serve_http

if __name__ == "__main__":
    serve_http(Gateway(data_dir() / "drive.db", os.environ["ADMIN_TOKEN"]))
