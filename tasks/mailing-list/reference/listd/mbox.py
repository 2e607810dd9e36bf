"""The old server's archives."""

import re
from collections.abc import Iterable, Iterator

from listd import archive
from listd.ledger import Db, Refusal
from listd.letters import CRLF, Letter, Malformed

SEPARATOR = rb"From .* [A-Z][a-z]{2} [A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d \d{4}"


def _messages(file: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    """Each with the line number of its separator."""
    start, lines = 0, [CRLF]
    for number, ended in enumerate(file, 1):
        line = ended[:-2] if ended.endswith(CRLF) else ended.removesuffix(b"\n")
        if lines[-1:] == [CRLF] and re.fullmatch(SEPARATOR, line):
            if start:
                yield start, b"".join(lines[:-1])
            start, lines = number, []
        else:
            lines.append(re.sub(rb"^>(>*From )", rb"\1", line) + CRLF)
    if start:
        yield start, b"".join(lines[:-1] if lines[-1:] == [CRLF] else lines)


def absorb(db: Db, name: str, path: str) -> dict[str, object]:
    added, repeats, bad = 0, 0, []
    try:
        with open(path, "rb") as file:
            for separator, raw in _messages(file):
                try:
                    letter = Letter(raw, disguised=True)
                    if archive.repeat_of(db, name, letter):
                        repeats += 1
                    else:
                        archive.append(db, name, letter)
                        added += 1
                except Malformed as fault:
                    bad.append(separator + fault.line)
                except Refusal:
                    bad.append(separator)
    except OSError:
        raise Refusal(550) from None
    return {"added": added, "repeats": repeats, "bad": bad}
