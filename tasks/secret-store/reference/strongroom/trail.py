"""The audit log. A line is committed with its change, and copied to the file afterwards."""

import hashlib
import json
import os
from itertools import zip_longest
from sqlite3 import Connection

from plumbing import data_dir, now
from strongroom.forms import Form


def note(db: Connection, who: str, op: str, outcome: str = "ok") -> None:
    seq, last = db.execute("SELECT max(seq), line FROM trail").fetchone()
    seq = (seq or 0) + 1
    body = json.dumps({"seq": seq, "at": int(now().timestamp()), "who": who, "op": op, "outcome": outcome})
    link = hashlib.sha256((last or b"0" * 64)[:64] + body.encode()).hexdigest()
    db.execute("INSERT INTO trail VALUES (?, ?, 1)", (seq, f"{link} {body}\n".encode()))


def publish(db: Connection) -> None:
    """Commit, then append whatever part of the owed lines has not reached the file."""
    db.commit()
    owed = b"".join(line for (line,) in db.execute("SELECT line FROM trail WHERE owed ORDER BY seq"))
    if not owed:
        return
    with open(data_dir() / "audit.log", "a+b", 0) as log:
        log.seek(max(0, log.tell() - len(owed)))
        tail = log.read()
        arrived = next(size for size in range(len(owed), -1, -1) if tail.endswith(owed[:size]))
        log.write(owed[arrived:])
        os.fsync(log)
    db.execute("UPDATE trail SET owed = 0 WHERE owed")
    db.commit()


def compare(db: Connection) -> Form:
    written = (line for (line,) in db.execute("SELECT line FROM trail ORDER BY seq"))
    number = 0
    try:
        with open(data_dir() / "audit.log", "rb") as log:
            for number, (ours, found) in enumerate(zip_longest(written, log), 1):
                if ours != found:
                    return {"intact": False, "line": number}
    except FileNotFoundError:
        return {"intact": False, "line": 1}
    return {"intact": True, "entries": number}
