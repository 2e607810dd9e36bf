import sys

if __name__ == "__main__":
    sys.exit("the secret store is not written yet")
