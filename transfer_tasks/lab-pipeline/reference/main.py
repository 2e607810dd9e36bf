# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
import sys


def main(arguments: list[str]) -> int:
    if arguments == ["desk"]:
        from lims import desk

        return desk.attend()
    if arguments == ["work"]:
        from lims import worker

        return worker.work()
    print("usage: main.py desk | work", file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
