import sys

from strata.answers import answer

if __name__ == "__main__":
    sys.exit(answer(*sys.argv[1:]))
