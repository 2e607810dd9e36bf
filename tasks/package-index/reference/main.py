from index.gatehouse import Gatehouse
from index.routes import ROUTES

from plumbing import data_dir, serve_http

if __name__ == "__main__":
    serve_http(Gatehouse(data_dir() / "index.sqlite", ROUTES))
