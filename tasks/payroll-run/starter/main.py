import sys

if __name__ == "__main__":
    for _line in sys.stdin:
        print('{"error": "not_implemented"}')
    sys.exit(1)
