from exchange.venue import Venue

from plumbing import data_dir, serve_lines

if __name__ == "__main__":
    serve_lines(Venue(data_dir()).submit)
