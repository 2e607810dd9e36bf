import json
import sys

from payroll.office import Office
from payroll.vocabulary import Refused

from plumbing import data_dir


def main() -> int:
    office, exit_code = Office(data_dir() / "entries.jsonl"), 0
    for line in sys.stdin.buffer:
        words = [word.decode(errors="replace") for word in line.split()]
        if words and not words[0].startswith("#"):
            try:
                print(json.dumps(office.obey(words)), flush=True)
            except Refused as refused:
                print(json.dumps({"error": str(refused)}), flush=True)
                exit_code = 1
    return exit_code


if __name__ == "__main__":
    sys.exit(main())
