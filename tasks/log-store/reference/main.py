from reel.daemon import Daemon

from plumbing import data_dir, serve_connections

if __name__ == "__main__":
    serve_connections(Daemon(data_dir()).attend)
