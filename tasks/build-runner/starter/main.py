import sys

if __name__ == "__main__":
    sys.exit("kiln: nothing is implemented yet")
