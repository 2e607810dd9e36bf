import sys

from plumbing import serve_lines


def answer(line: str) -> str:
    return '{"error": "not_written_yet"}'


if sys.argv[1:] == ["run"]:
    serve_lines(answer)
sys.exit("usage: main.py run")
