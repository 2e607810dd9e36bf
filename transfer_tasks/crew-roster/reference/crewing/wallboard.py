# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
"""Keeping the roster and the old wallboard in step, though either side may die at any write.

The desk's edits are the difference between the board and its `shown` state. The board and the database
cannot change together, so the state that a new board will have is first stored as `staged`. Whether that
board was then put up cannot be told from its content, which the desk may have edited since. It is told
from the staging file, which goes away in the same rename.
"""

import json
from collections import defaultdict
from pathlib import Path

from crewing.boardfile import Card, board_bytes, read_board
from crewing.fields import Json
from crewing.ground import Ground
from crewing.shares import Edit
from crewing.store import Db, Store, exclusively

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


def _take_in(db: Db, cards: dict[str, Card], strangers: set[tuple[str, str]]) -> Json:
    row = db.execute("SELECT shares FROM board_states WHERE role = 'shown'").fetchone()
    shown: State = json.loads(row[0]) if row else {}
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
    outcome = edit.carry_out(force=True)
    _remember(db, "shown", shown)
    return {"changed": len(edit.shares), "breaches": outcome["breaches"]}


def _redraw(cards: dict[str, Card], roster: State, strangers: set[tuple[str, str]]) -> None:
    for trip in {*cards, *roster}:
        card, members = cards.setdefault(trip, Card()), roster.get(trip, {})
        kept = [name for name in card.names if name in members or (trip, name) in strangers]
        card.names = kept + sorted(members.keys() - set(kept))


def synchronise(store: Store, folder: Path) -> Json:
    folder.mkdir(exist_ok=True)
    staging = folder / "roster.staging"
    with exclusively(folder / "BOARD.LCK"):
        found = read_board(folder)
        with store.session(writing=True) as db:
            _resolve_staged(db, staging)
        staging.touch()
        with store.session(writing=True) as db:
            if found is None:
                db.execute("DELETE FROM board_states")
            cards = found or {}
            strangers = _strangers(db, cards)
            summary = _take_in(db, cards, strangers)
            roster = _roster(db)
            _remember(db, "staged", roster)
        _redraw(cards, roster, strangers)
        staging.write_bytes(board_bytes(cards))
        staging.replace(folder / "BOARD.TXT")
    return summary
