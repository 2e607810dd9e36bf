from scheduler.desk import Desk

from plumbing import data_dir, serve_lines

if __name__ == "__main__":
    serve_lines(Desk(data_dir()).reply)
