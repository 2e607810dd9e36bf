from rollup.archive import Archive
from rollup.verbs import Desk

from plumbing import data_dir, serve_lines

if __name__ == "__main__":
    serve_lines(Desk(Archive(data_dir() / "readings.sqlite")).respond)
