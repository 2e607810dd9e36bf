"""An order, from being placed to coming back."""

import json
from sqlite3 import Connection

from plumbing import now
from stockroom.dealing import Deal
from stockroom.forms import CODE, QUANTITY, Declined, Json, fields, require
from stockroom.goods import label, one
from stockroom.piles import LOST, SHELF, Lot


def view(db: Connection, _: Json, order: str) -> Json:
    number, state, sent = one(db, "select id, state, sent from orders where id = ?", order)
    shown = {"id": str(number), "state": state, "picks": json.loads(sent), "missing": {}}
    if state == "shipped":
        shown["cost"] = sum(
            pence for (pence,) in db.execute("select pence from piles where place = ?", (number,))
        )
    elif state == "open":
        today = str(now().date())
        for sku, wanted in db.execute("select sku, quantity from wants where ordered_in = ?", (number,)):
            hand = Deal(db, sku, today).hands[number]
            shown["picks"] += [{"sku": sku, "lot": code, "quantity": units} for code, units in hand.items()]
            if gap := wanted - sum(hand.values()):
                shown["missing"][sku] = gap
    return shown


def in_state(db: Connection, order: str, state: str) -> Json:
    shown = view(db, {}, order)
    require(shown["state"] == state, "wrong_state")
    return shown


def insist_on_filled(shown: Json) -> Json:
    if shown["missing"]:
        raise Declined("short", {"missing": shown["missing"]})
    return shown


def place(db: Connection, form: Json) -> Json:
    terms = fields(form, "good_until", good_until="0001-01-01")
    require(type(form.get("lines")) is dict and form["lines"])
    number = db.execute("insert into orders (good_until) values (?)", terms).lastrowid
    for sku, quantity in form["lines"].items():
        require(CODE(sku) and QUANTITY(quantity))
        label(db, sku)
        db.execute("insert into wants values (?, ?, ?)", (number, sku, quantity))
    return insist_on_filled(view(db, {}, str(number)))


def cancel(db: Connection, _: Json, order: str) -> Json:
    in_state(db, order, "open")
    db.execute("update orders set state = 'cancelled' where id = ?", (order,))
    return view(db, {}, order)


def ship(db: Connection, form: Json, order: str) -> Json:
    (partial,) = fields(form, "partial", partial=False)
    shown = in_state(db, order, "open")
    if not partial:
        insist_on_filled(shown)
    for pick in shown["picks"]:
        Lot.called(db, pick["sku"], pick["lot"]).move(pick["quantity"], SHELF, int(shown["id"]))
    db.execute(
        "update orders set state = 'shipped', sent = ? where id = ?", (json.dumps(shown["picks"]), order)
    )
    return view(db, {}, order)


def take_back(db: Connection, form: Json, order: str) -> Json:
    sku, code, quantity, damaged = fields(form, "sku lot quantity damaged", damaged=False)
    pile = int(in_state(db, order, "shipped")["id"])
    return {"value": Lot.called(db, sku, code).move(quantity, pile, LOST if damaged else SHELF)}
