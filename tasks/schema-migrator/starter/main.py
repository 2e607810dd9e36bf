import json
import sys

if __name__ == "__main__":
    print(json.dumps({"error": "not_implemented"}))
    sys.exit(1)
