# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""The election tool: python3 main.py COMMAND ..."""

import sys

from hustings.cli import main

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
