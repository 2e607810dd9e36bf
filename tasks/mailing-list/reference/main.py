from listd.desk import Desk
from listd.ledger import Ledger

from plumbing import data_dir, serve_connections

if __name__ == "__main__":
    serve_connections(Desk(Ledger(data_dir() / "lists.db")).attend)
