"""Sellers, their terms, and the figures that follow from everything else."""

import re

from treasury.db import Session
from treasury.forms import Form, Json
from treasury.sales import DAY, HOUSE

FIGURES = """
SELECT id, account,
    (SELECT coalesce(sum(holds), 0) FROM stakes WHERE party = s.id)
        + (SELECT coalesce(sum(credit), 0) FROM old_entries WHERE seller = s.id) AS earned,
    (SELECT coalesce(sum(reserve), 0) FROM stakes WHERE party = s.id AND release_at > :now) AS reserved,
    (SELECT coalesce(sum(cents), 0) FROM payouts WHERE seller = s.id AND state IN ('queued', 'doubtful'))
        AS in_flight,
    (SELECT coalesce(sum(cents), 0) FROM payouts WHERE seller = s.id AND state = 'paid') AS paid,
    account IN (SELECT account FROM payouts WHERE seller = s.id AND state = 'rejected') AS blocked
FROM sellers AS s
"""


def _completed(row: Json) -> Json:
    available = row["earned"] - row["reserved"] - row["in_flight"] - row["paid"]
    return row | {"available": available, "blocked": bool(row["blocked"])}


def statement(sql: Session, form: Form, seller: str) -> Json:
    return _completed(sql.one(FIGURES + "WHERE id = :seller", seller=seller))


def all_statements(sql: Session) -> list[Json]:
    return [_completed(row) for row in sql(FIGURES + "ORDER BY id")]


def books(sql: Session, form: Form) -> Json:
    rows = all_statements(sql)
    totals = {key: sum(row[key] for row in rows) for key in ("available", "reserved", "in_flight", "paid")}
    fees = sql.value("SELECT coalesce(sum(holds), 0) FROM stakes WHERE party = :house", house=HOUSE)
    return totals | {"fees": fees, "collected": fees + sum(row["earned"] for row in rows)}


def register(sql: Session, form: Form, seller: str) -> Json:
    sql(
        "INSERT INTO sellers (id, account) VALUES (:id, :account)"
        " ON CONFLICT DO UPDATE SET account = :account",
        id=Form({"id": seller}).text("id"),
        account=form.text("account", re.compile(".+", re.DOTALL)),
    )
    return statement(sql, form, seller)


def set_terms(sql: Session, form: Form, seller: str) -> Json:
    bp, days = form.number("bp", 0, 10_000), form.number("days", most=365)
    sql.one(
        "UPDATE sellers SET bp = :bp, days = :days WHERE id = :id RETURNING id", bp=bp, days=days, id=seller
    )
    sql(
        "UPDATE stakes SET release_at = sold_at + :wait WHERE party = :seller AND release_at > :now",
        wait=days * DAY,
        seller=seller,
    )
    return statement(sql, form, seller)


def releases(sql: Session, form: Form, seller: str) -> Json:
    statement(sql, form, seller)
    coming = sql(
        "SELECT release_at AS at, sum(reserve) AS cents FROM stakes"
        " WHERE party = :seller AND release_at > :now AND reserve > 0 GROUP BY 1 ORDER BY 1",
        seller=seller,
    )
    return {"releases": coming}
