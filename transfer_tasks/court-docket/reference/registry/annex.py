# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""The office's side of the bridge. Amendments and their receipts are entered in one batch."""

from datetime import datetime
from zoneinfo import ZoneInfo

from registry.court import Court
from registry.forms import read_item, write_instant
from registry.ledger import Receipts
from registry.papers import Item
from registry.reader import Reader

FIRST_YEAR = 1990  # of the hundred that two digits stand for


def _amendment(slot: str, text: str, zone: ZoneInfo) -> Item:
    if slot == "T":
        return {"title": text}
    if slot == "X":
        return {"struck": text == "Y"}
    month, day, year, hour, minute = (int(text[at : at + 2]) for at in range(0, 10, 2))
    local = datetime(FIRST_YEAR + (year - FIRST_YEAR) % 100, month, day, hour, minute, tzinfo=zone)
    return {"filed": write_instant(int(local.timestamp()))}


def _texts(entry: Item, zone: ZoneInfo, public: bool) -> dict[str, str]:
    return {
        "T": entry["title"] if public else "SEALED",
        "W": datetime.fromisoformat(entry["filed"]).astimezone(zone).strftime("%m%d%y%H%M"),
        "X": "Y" if entry["struck"] else "N",
    }


def exchange_cards(court: Court, cards: Item) -> dict[str, dict[str, str] | None]:
    """Take what is new, and say what each card should show, or None if it must go.

    Receipts go by the card's number alone, so they may outlive an entry that is expunged, and tell of it.
    """
    ledger = court.ledger
    receipts: Receipts = {}
    entries: dict[str, tuple[Item, ZoneInfo]] = {}
    expunged = []
    for number, card in cards.items():
        if f"{number} T" in ledger.receipts and not ledger.item(f"{card['C'][1].lower()}:card-{number}"):
            expunged.append(number)
            continue
        case = ledger.item(card["C"][1].lower())
        if case is None:
            continue
        id, zone = f"{case['id']}:card-{number}", ZoneInfo(case["zone"])
        entry = ledger.item(id) or read_item(
            {"kind": "entry", "id": id, "title": "-", "filed": write_instant(court.now)}
        )
        for slot in "WTX":
            serial, text = card[slot]
            if serial > ledger.receipts.get(f"{number} {slot}", -1):
                entry = entry | _amendment(slot, text, zone)
                receipts[f"{number} {slot}"] = serial
        entries[number] = entry, zone
    court.enter([entry for entry, _ in entries.values()], receipts)
    public = Reader(court, None)
    return dict.fromkeys(expunged) | {
        number: _texts(entry, zone, public.find(entry["id"]) is not None)
        for number, (entry, zone) in entries.items()
    }
