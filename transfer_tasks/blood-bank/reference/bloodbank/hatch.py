# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""Keeps the hatch's shelf in step with the bank.

A card is a token: it moves between our tray and the shelf by renaming alone, so exactly one program has
it. `loans.card` says what the card shows, and is NULL while no card has been made. A card that is in
neither place is the old program's, and is never made again.
"""

from contextlib import suppress
from pathlib import Path

from bloodbank.cold import record_visit, relocate
from bloodbank.fields import Fields, require
from bloodbank.hatchfiles import Card, Entry, card_text, load_card, read_book
from bloodbank.loans import HATCH, close_loan, held_by, open_loan
from bloodbank.shelves import add_donation, record_issue
from bloodbank.storage import Row, Store, file_lock
from plumbing import data_dir


def _terms(card: Card) -> str:
    return f"{card.group} {card.expires}"


def _card_for(db: Store, bag: Row) -> Card:
    letters = "".join(letter for letter in "AB" if letter in bag["groups"]) or "O"
    group = letters + ("+" if "+" in bag["groups"] else "-")
    drawn = bag["drawn"] or db.now
    return Card(bag["donor"] or "POOL", group, bag["ml"], drawn, db.now, bag["expires"] // 60 * 60)


def _adopt(db: Store, id: str, card: Card) -> int:
    details = {"donor": card.donor, "groups": card.group, "antigens": "", "ml": card.ml}
    return add_donation(db, id, "red", details | {"drawn": card.drawn, "label": card.expires})


def _is_unaccounted(db: Store, bag: Row) -> bool:
    """Whether a loan to the hatch may have been forgotten in a restore."""
    elsewhere = db.one("SELECT 1 FROM loans WHERE n = ? AND holder != ?", bag["n"], HATCH)
    return bool(bag["state"] == "missing" or elsewhere)


def _record_entry(db: Store, entry: Entry) -> None:
    bag = db.find("bags", entry.bag)
    if not bag:
        n = _adopt(db, entry.bag, entry.card)
        record_visit(db, n, "red", HATCH, entry.card.taken_in, entry.at)
        record_issue(db, n, entry.patient, entry.at, None)
    elif bag["state"] in ("away", "missing"):
        if _is_unaccounted(db, bag):
            relocate(db, bag["n"], "red", HATCH, entry.at)
        close_loan(db, bag["n"])
        record_issue(db, bag["n"], entry.patient, entry.at, None)


def _read_shelf(db: Store, shelf: Path) -> None:
    for path in shelf.glob("*.bag"):
        bag = db.find("bags", path.stem)
        if bag and _is_unaccounted(db, bag) and (card := load_card(path)):
            relocate(db, bag["n"], "red", HATCH, db.now)
            open_loan(db, bag["n"], HATCH, _terms(card), db.counter("era"))
        elif not bag and (card := load_card(path)):
            n = _adopt(db, path.stem, card)
            relocate(db, n, "red", HATCH, card.taken_in)
            open_loan(db, n, HATCH, _terms(card))


def _read_books(db: Store, folder: Path) -> None:
    volumes = sorted(int(path.stem.removeprefix("book-")) for path in folder.glob("book-*.txt"))
    volume, offset = db.counter("book"), db.counter("book_offset")
    for number in (number for number in volumes if number >= volume):
        entries, reached = read_book(folder / f"book-{number}.txt", offset if number == volume else 0)
        for entry in entries:
            _record_entry(db, entry)
        db.set_counter("book", number)
        db.set_counter("book_offset", reached)


def _tend(db: Store, bag: Row, shelf: Path, tray: Path) -> bool:
    """Bring one loan up to date. True if its card is then in the tray, waiting to be shelved."""
    ours = tray / f"{bag['id']}.bag"
    ends = bag["wanted"] or bag["recalled"] or bag["expires"] <= db.now
    card = _card_for(db, bag)
    if bag["card"] and not ours.exists():
        if not ends and bag["card"] == _terms(card):
            return False
        try:
            (shelf / ours.name).rename(ours)
        except FileNotFoundError:
            return False
    if ends:
        close_loan(db, bag["n"])
        return False
    ours.write_text(card_text(card))
    db.change("loans", bag["n"], card=_terms(card))
    return True


def empty_tray() -> None:
    """A copy may hold cards that have since gone to the shelf."""
    for card in (data_dir() / "tray").glob("*.bag"):
        card.unlink(missing_ok=True)


def sync(db: Store, _: Fields) -> None:
    folder, tray = data_dir() / HATCH, data_dir() / "tray"
    shelf = folder / "shelf"
    require(folder.is_dir(), "unknown")
    with file_lock("hatch.lock"):
        tray.mkdir(exist_ok=True)
        shelf.mkdir(exist_ok=True)
        with db.transaction():
            _read_books(db, folder)
            _read_shelf(db, shelf)
        # A supplier's card is the only record of its bag, so it is not moved until that is committed.
        with db.transaction():
            ready = [bag["id"] for bag in held_by(db, HATCH) if _tend(db, bag, shelf, tray)]
        for id in ready:
            (tray / f"{id}.bag").rename(shelf / f"{id}.bag")
        for spent in tray.iterdir():
            with suppress(FileNotFoundError):
                spent.unlink()
