"""Entry point of the observing queue."""

import plumbing


def respond(line: str) -> str:
    return '{"refused": "not-written-yet"}'


if __name__ == "__main__":
    plumbing.serve_lines(respond)
