"""Items, and everything that happens to them other than orders."""

from sqlite3 import Connection
from typing import Any

from plumbing import now
from stockroom.dealing import Deal
from stockroom.forms import CODE, Json, fields, require
from stockroom.piles import LOST, SHELF, Lot, split

LINE = "sku lot expires quantity cost"


def one(db: Connection, query: str, key: object) -> Any:
    row = db.execute(query, (key,)).fetchone()
    require(row, "unknown")
    return row


def label(db: Connection, sku: str) -> Json:
    name, per_case = one(db, "select name, per_case from items where sku = ?", sku)
    return {"sku": sku, "name": name, "per_case": per_case}


def put_item(db: Connection, form: Json, sku: str) -> Json:
    require(CODE(sku))
    db.execute("replace into items values (?, ?, ?)", (sku, *fields(form, "name per_case")))
    return label(db, sku)


def item(db: Connection, _: Json, sku: str) -> Json:
    deal = Deal(db, sku, str(now().date()))
    query = (
        "select code, expires, units, pence from lots join piles on lot = number where sku = ? and place = ?"
    )
    lots = {
        code: {"expires": expires, "on_hand": units, "value": pence, "reserved": deal.reserved(code)}
        for code, expires, units, pence in db.execute(query, (sku, SHELF))
    }
    totals = {key: sum(lot[key] for lot in lots.values()) for key in ("on_hand", "reserved")}
    return label(db, sku) | totals | {"available": sum(deal.free.values()), "lots": lots}


def books(db: Connection, _: Json, sku: str) -> Json:
    label(db, sku)
    value = {"received": 0, "on_hand": 0, "shipped": 0, "lost": 0}
    units = value | {"found": 0}
    for received, paid, found in db.execute("select received, paid, found from lots where sku = ?", (sku,)):
        units["received"] += received
        units["found"] += found
        value["received"] += paid
    piles = "select place, units, pence from piles join lots on lot = number where sku = ?"
    for place, count, pence in db.execute(piles, (sku,)):
        heading = {SHELF: "on_hand", LOST: "lost"}.get(place, "shipped")
        units[heading] += count
        value[heading] += pence
    return {"units": units, "value": value}


def shelve(db: Connection, line: Json) -> Lot:
    """Refuses before it writes anything."""
    sku, code, expires, quantity, cost = fields(line, LINE)
    label(db, sku)
    other_date = "select 1 from lots where sku = ? and code = ? and expires != ?"
    require(not db.execute(other_date, (sku, code, expires)).fetchone(), "lot_mismatch")
    db.execute("insert or ignore into lots (sku, code, expires) values (?, ?, ?)", (sku, code, expires))
    lot = Lot.called(db, sku, code)
    db.execute(
        "update lots set received = received + ?, paid = paid + ? where number = ?",
        (quantity, cost, lot.number),
    )
    lot.add(SHELF, quantity, cost)
    return lot


def deliver(db: Connection, form: Json) -> Json:
    require(type(form.get("lines")) is list and form["lines"])
    (delivery,) = db.execute("select coalesce(max(delivery), 0) + 1 from arrivals").fetchone()
    for position, line in enumerate(form["lines"]):
        lot = shelve(db, line)
        db.execute(
            "insert into arrivals values (?, ?, ?, ?)", (delivery, position, lot.number, line["quantity"])
        )
    return {"id": str(delivery)}


def charge(db: Connection, form: Json, delivery: str) -> Json:
    (amount,) = fields(form, "amount")
    lines = db.execute(
        "select lot, quantity from arrivals where delivery = ? order by position", (delivery,)
    ).fetchall()
    require(lines, "unknown")
    shares = split(amount, [quantity for _, quantity in lines])
    for (number, _), share in zip(lines, shares, strict=True):
        db.execute("update lots set paid = paid + ? where number = ?", (share, number))
        Lot(db, number).spread(share)
    return {"shares": shares}


def write_off(db: Connection, form: Json) -> Json:
    sku, code, quantity = fields(form, "sku lot quantity")
    return {"value": Lot.called(db, sku, code).move(quantity, SHELF, LOST)}


def open_count(db: Connection, form: Json) -> Json:
    lot = Lot.called(db, *fields(form, "sku lot"))
    opened = db.execute("insert into counts (lot, traffic) values (?, ?)", (lot.number, lot.traffic()))
    return {"id": str(opened.lastrowid)}


def close_count(db: Connection, form: Json, count: str) -> Json:
    (counted,) = fields(form, "counted")
    number, traffic_then, earlier_result = one(
        db, "select lot, traffic, change from counts where id = ?", count
    )
    require(earlier_result is None, "wrong_state")
    newer = "select 1 from counts where lot = ? and id > ? and change is not null"
    require(not db.execute(newer, (number, count)).fetchone(), "superseded")
    lot = Lot(db, number)
    on_hand = max(0, counted + lot.traffic() - traffic_then)
    change = on_hand - lot.pile(SHELF)[0]
    lot.correct(change)
    db.execute("update counts set change = ? where id = ?", (change, count))
    return {"on_hand": on_hand, "change": change}
