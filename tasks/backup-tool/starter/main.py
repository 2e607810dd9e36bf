import json
import sys

if __name__ == "__main__":
    print(json.dumps({"error": "not-implemented"}))
    sys.exit(1)
