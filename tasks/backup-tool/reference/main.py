import sys

from keeper.commands import run_chain

if __name__ == "__main__":
    sys.exit(run_chain(sys.argv[1:]))
