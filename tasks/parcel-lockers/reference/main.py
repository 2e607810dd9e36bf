from lockers.line import Switchboard
from lockers.world import World

from plumbing import data_dir, serve_connections

if __name__ == "__main__":
    serve_connections(Switchboard(World(data_dir() / "changes.jsonl")).attend)
