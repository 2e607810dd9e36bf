from poold.daemon import Daemon

from plumbing import data_dir, serve_lines

if __name__ == "__main__":
    serve_lines(Daemon(data_dir()).answer)
