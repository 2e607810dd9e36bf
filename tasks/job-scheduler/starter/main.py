import json

from plumbing import serve_lines


def reply(request_line: str) -> str:
    return json.dumps({"ok": False, "why": "not-implemented"})


if __name__ == "__main__":
    serve_lines(reply)
