import sys

if __name__ == "__main__":
    sys.exit("not implemented")
