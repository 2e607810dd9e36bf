import json
import sys

from fieldnotes.commands import perform


def script() -> None:
    for line in sys.stdin.buffer:
        try:
            words = json.loads(line)
        except ValueError:
            words = None
        is_command = isinstance(words, list) and all(isinstance(word, str) for word in words)
        print(json.dumps(perform(words if is_command else [])), flush=True)


if __name__ == "__main__":
    if sys.argv[1:] == ["-"]:
        script()
    else:
        printed = perform(sys.argv[1:])
        print(json.dumps(printed))
        sys.exit("error" in printed)
