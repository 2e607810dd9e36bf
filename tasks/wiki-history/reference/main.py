from handbook.shelf import Shelf
from handbook.site import Site

import plumbing

if __name__ == "__main__":
    plumbing.serve_http(Site(Shelf(plumbing.data_dir())))
