import json
import sys

from kiln.commands import dispatch
from kiln.project import Refusal

if __name__ == "__main__":
    try:
        report = dispatch(sys.argv[1:])
    except Refusal as refusal:
        print(json.dumps(refusal.report))
        sys.exit(2)
    print(json.dumps(report))
    sys.exit("failed" in report.get("steps", {}).values())
