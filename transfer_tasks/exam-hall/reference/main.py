# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
import sys


def main(words: list[str]) -> int:
    # Each program imports only its own half: a desk command runs at every click.
    match words:
        case ["hall"]:
            from examhall.gate import open_doors

            open_doors()
        case ["desk", *rest]:
            from examhall.laptop import command

            return command(rest)
    print("main.py hall | main.py desk setup|note|sync|status|rekey", file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
