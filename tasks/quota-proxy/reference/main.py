from functools import partial

from tollgate.front import greet
from tollgate.meter import Meter

from plumbing import data_dir, serve_connections

if __name__ == "__main__":
    serve_connections(partial(greet, Meter(data_dir())))
