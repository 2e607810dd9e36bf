from plumbing import serve_lines


def respond(request: str) -> str:
    return '{"error": "unbuilt"}'


if __name__ == "__main__":
    serve_lines(respond)
