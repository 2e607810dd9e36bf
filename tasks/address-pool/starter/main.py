from plumbing import serve_lines


def answer(line: str) -> str:
    return "NO not-implemented"


if __name__ == "__main__":
    serve_lines(answer)
