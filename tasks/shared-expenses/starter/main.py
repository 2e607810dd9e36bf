import sys

if __name__ == "__main__":
    sys.exit("kitty: not written yet")
