# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
"""The wallboard's file, as the old program reads and writes it."""

from pathlib import Path

HEADING = b"WALLBOARD 3"
NAMES_ON_A_LINE = 4


class DamagedBoard(Exception):
    pass


class Card:
    def __init__(self, remark: bytes = b"") -> None:
        self.names: list[str] = []
        self.lead: str | None = None
        self.remark = remark


def _trailer(lines: list[bytes]) -> bytes:
    return b"END %d %04X" % (len(lines), sum(sum(line) for line in lines) % 65521)


def read_board(folder: Path) -> dict[str, Card] | None:
    """None when there is no board. A save that died between its two renames left it as BOARD.NEW."""
    source = next((path for path in (folder / "BOARD.TXT", folder / "BOARD.NEW") if path.exists()), None)
    if source is None:
        return None
    lines = source.read_bytes().split(b"\x1a")[0].removesuffix(b"\r\n").split(b"\r\n")
    if len(lines) < 2 or lines[0] != HEADING or lines[-1] != _trailer(lines[1:-1]):
        raise DamagedBoard(f"{source.name} fails its own check")
    cards: dict[str, Card] = {}
    card = Card()
    for line in lines[1:-1]:
        listing, _, remark = line.partition(b";")
        trip, *names = listing.decode("cp850").lower().split()
        if trip != "+":
            card = cards[trip] = Card(remark=remark)
        for name in names:
            card.names.append(name.removeprefix("*"))
            if name.startswith("*"):
                card.lead = card.names[-1]
    return cards


def board_bytes(cards: dict[str, Card]) -> bytes:
    lines = []
    for trip, card in sorted(cards.items()):
        if not card.names and not card.remark:
            continue
        names = [f"*{name}" if name == card.lead else name for name in card.names]
        for place in range(0, max(len(names), 1), NAMES_ON_A_LINE):
            words = [("+" if place else trip).ljust(16), *names[place : place + NAMES_ON_A_LINE]]
            remark = b";" + card.remark if card.remark and not place else b""
            lines.append(" ".join(words).upper().encode("cp850") + remark)
    return b"".join(line + b"\r\n" for line in [HEADING, *lines, _trailer(lines)])
