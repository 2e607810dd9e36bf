import json
import re
import sys

from intake.catalogue import Catalogue
from intake.delivery import receive
from intake.source import Source
from intake.verdicts import Declined

DELIVERY = r"--delivery\0[\w.][\w.-]{0,63}\0"
FILE = r"[^\0]+\0"
# What may follow the supplier, with a NUL after each word.
GRAMMAR = {
    "status": "",
    "export": "",
    "load": rf"{FILE}(--force\0|{DELIVERY})*",
    "amend": rf"{FILE}(--force\0|{DELIVERY})*",
    "stockline": rf"{FILE}(--force\0)?",
}


def run(command: str = "", supplier: str = "", *rest: str) -> None:
    if not (
        command in GRAMMAR
        and re.fullmatch("[a-z][a-z0-9-]{0,31}", supplier)
        and re.fullmatch(GRAMMAR[command], "".join(word + "\0" for word in rest), re.ASCII)
    ):
        raise Declined("usage")
    catalogue = Catalogue(supplier)
    if rest:
        delivery = rest[rest.index("--delivery", 1) + 1] if "--delivery" in rest[1:] else None
        answer = receive(catalogue, command, Source(rest[0]), delivery, force="--force" in rest)
    elif catalogue.edition:
        answer = catalogue.summary()
    else:
        raise Declined("no-supplier")
    catalogue.refresh_shop()
    if command == "export":
        sys.stdout.writelines(catalogue.listing())
    else:
        print(json.dumps(answer))


if __name__ == "__main__":
    try:
        run(*sys.argv[1:])
    except Declined as declined:
        print(json.dumps(declined.answer))
        sys.exit(1)
