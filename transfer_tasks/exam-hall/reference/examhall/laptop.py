# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""The desk's command line."""

import json
import os
import sys
from pathlib import Path

from examhall import bodies, courier
from examhall.conform import decode, sieve_for
from examhall.refusals import Invalid, Refused
from examhall.satchel import Satchel
from plumbing import data_dir


def _obey(words: list[str]) -> None:
    satchel = Satchel(data_dir())
    if words[:1] != ["setup"]:
        satchel.identity()
    match words:
        case ["setup", name, secret]:
            satchel.set_up(sieve_for(bodies.Name)(name), sieve_for(bodies.Secret)(secret))
        case ["note"]:
            notes = decode(sys.stdin.buffer.read(), bodies.Notes)
            for note in notes:
                bodies.just_one(note["answer"], note["stamp"])
            satchel.record(notes, Path(os.environ["UPTIME_FILE"]))
        case ["status"]:
            print(json.dumps(satchel.status()))
        case ["sync"]:
            courier.sync(satchel)
        case ["rekey"]:
            courier.rekey(satchel)
        case _:
            raise Invalid("setup NAME SECRET, note, sync, status or rekey")


def command(words: list[str]) -> int:
    try:
        _obey(words)
    except Refused as refusal:
        print(f"refused: {refusal}", file=sys.stderr)
        return 2
    except courier.NoWord as silence:
        print(f"no word from the hall: {silence}", file=sys.stderr)
        return 3
    return 0
