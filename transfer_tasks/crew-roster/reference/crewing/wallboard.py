# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
"""Keeping the roster and the old wallboard in step, though either side may die at any write.

The desk's edits are the difference between the board and its `shown` state. The board and the database
cannot change together, so the state that a new board will have is first stored as `staged`. Whether that
board was then put up cannot be told from its content, which the desk may have edited since. It is told
from the staging file, which goes away in the same rename.

Both states are kept in the vault beside the board, with the journal of all that is safe. A run commits to
our store, then to the vault, and only then puts the board up.
"""

import json
from collections import defaultdict
from contextlib import closing
from pathlib import Path

from crewing import journal
from crewing.boardfile import Card, board_bytes, read_board
from crewing.fields import Json
from crewing.ground import Ground
from crewing.recovery import recover
from crewing.shares import Edit
from crewing.store import Db, Store, exclusively, open_vault
from crewing.views import all_breaches

# Trip, then member, then the legs that stood behind that name on the board.
State = dict[str, dict[str, list[str]]]


def _remember(db: Db, role: str, state: State) -> None:
    db.execute("INSERT OR REPLACE INTO board_states VALUES (?, ?)", (role, json.dumps(state)))


def _resolve_staged(db: Db, staging: Path) -> None:
    if staging.exists():
        db.execute("DELETE FROM board_states WHERE role = 'staged'")
    else:
        db.execute("UPDATE OR REPLACE board_states SET role = 'shown' WHERE role = 'staged'")


def _roster(db: Db) -> State:
    state: State = defaultdict(dict)
    for trip, crew, leg in db.execute("SELECT trip, crew, leg FROM seats JOIN legs ON id = leg"):
        state[trip].setdefault(crew, []).append(leg)
    return state


def _strangers(db: Db, cards: dict[str, Card]) -> set[tuple[str, str]]:
    members = {crew for (crew,) in db.execute("SELECT id FROM members")}
    trips = {trip for (trip,) in db.execute("SELECT id FROM filed WHERE kind = 'trip'")}
    return {
        (trip, name)
        for trip, card in cards.items()
        for name in card.names
        if trip not in trips or name not in members
    }


def _take_in(db: Db, cards: dict[str, Card], strangers: set[tuple[str, str]], shown: State) -> None:
    """Carry out the desk's edits, and bring `shown` up to them."""
    ground = Ground(db)
    edit = Edit(ground)
    for trip in sorted({*shown, *cards}):
        listed = [name for name in cards.get(trip, Card()).names if (trip, name) not in strangers]
        seen = shown.setdefault(trip, {})
        put_up = [name for name in listed if name not in seen]
        leaving = []
        for name in [name for name in seen if name not in listed]:
            unseen = ground.share(name, trip) - {ground.leg(flight) for flight in seen.pop(name)}
            if unseen:
                edit.give(name, trip, unseen)
            else:
                leaving.append(name)
        if put_up or leaving:
            edit.move_trip(trip, put_up, leaving)
        seen.update({name: [leg.id for leg in edit.share(name, trip)] for name in put_up})
    edit.carry_out(force=True)


def _redraw(cards: dict[str, Card], roster: State, strangers: set[tuple[str, str]]) -> None:
    for trip in {*cards, *roster}:
        card, members = cards.setdefault(trip, Card()), roster.get(trip, {})
        kept = [name for name in card.names if name in members or (trip, name) in strangers]
        card.names = kept + sorted(members.keys() - set(kept))


def _last_shown(db: Db, vault: Db, built_on: str) -> State:
    """Ours knows better only if a run took edits in and was killed before it reached the vault."""
    row = db.execute("SELECT shares FROM last_intake WHERE built_on = ?", (built_on,)).fetchone()
    row = row or vault.execute("SELECT shares FROM board_states WHERE role = 'shown'").fetchone()
    return json.loads(row[0]) if row else {}


def _summary(db: Db, before: State, after: State, known: list[Json]) -> Json:
    old, new = (
        {(trip, crew): set(legs) for trip, shares in state.items() for crew, legs in shares.items()}
        for state in (before, after)
    )
    standing = {tuple(breach.values()) for breach in known}
    return {
        "changed": sum(old.get(pair) != new.get(pair) for pair in {*old, *new}),
        "breaches": [x for x in all_breaches(db, {})["breaches"] if tuple(x.values()) not in standing],
    }


def _run(store: Store, vault: Db, folder: Path, found: dict[str, Card] | None) -> Json:
    staging, cards = folder / "roster.staging", found or {}
    with vault:
        _resolve_staged(vault, staging)
    staging.touch()
    place, built_on = journal.tip(vault)
    with store.session(writing=True) as db:
        before, known = _roster(db), all_breaches(db, {})["breaches"]
        shown = {} if found is None else _last_shown(db, vault, built_on)
        if not journal.reaches(db, place, built_on):
            recover(db, journal.entries_after(vault, 0))
        strangers = _strangers(db, cards)
        _take_in(db, cards, strangers, shown)
        db.execute("DELETE FROM last_intake")
        db.execute("INSERT INTO last_intake VALUES (?, ?)", (built_on, json.dumps(shown)))
        journal.seal(db, built_on=built_on)
        roster, news = _roster(db), journal.entries_after(db, place)
        summary = _summary(db, before, roster, known)
    with vault:
        journal.append(vault, news)
        _remember(vault, "shown", shown)
        _remember(vault, "staged", roster)
    _redraw(cards, roster, strangers)
    staging.write_bytes(board_bytes(cards))
    staging.replace(folder / "BOARD.TXT")
    return summary


def synchronise(store: Store, folder: Path) -> Json:
    folder.mkdir(exist_ok=True)
    with exclusively(folder / "BOARD.LCK"):
        found = read_board(folder)
        with closing(open_vault(folder)) as vault:
            return _run(store, vault, folder, found)
