# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""Closing months. After each closing, all that was stated adds up to that closing's version."""

import json
from collections import Counter
from fractions import Fraction

from watermaster import days
from watermaster.book import Book
from watermaster.days import Span
from watermaster.edition import Edition
from watermaster.entries import Objection, Terms
from watermaster.fees import rounded


def issued(book: Book, month: str) -> tuple[dict[str, int], Terms] | None:
    """The costs that a month was closed with, and its statement."""
    for costs, statement in book.sql("SELECT costs, statement FROM statements WHERE month = ?", [month]):
        return json.loads(costs), json.loads(statement)
    return None


def close_month(book: Book, month: str, costs: dict[str, int]) -> tuple[bool, Terms]:
    """Whether this call closed it, and the statement."""
    with book.pen():
        if earlier := issued(book, month):
            if earlier[0] != costs:
                raise Objection("conflict")
            return False, earlier[1]
        last = book.sql("SELECT month, version FROM statements ORDER BY month DESC LIMIT 1").fetchone()
        opens = days.month_span(last[0])[1] + 1 if last else days.first_day()
        if month != days.month_of(opens):
            raise Objection("out_of_turn")
        span = (opens, days.month_span(month)[1])
        if days.today() <= span[1]:
            raise Objection("too_early")
        edition = Edition(book, book.latest(), span[1])
        for point in costs:
            edition.atlas.place("point", point)
        statement = {
            "month": month,
            "version": edition.version,
            "lines": [
                {"right": right, "holder": holder, "volume": volume}
                for (right, holder), volume in sorted(edition.deliveries(span).items())
            ],
            "adjustments": _adjustments(last[1], edition, opens - 1) if last else [],
            **_fees(edition, span, costs),
        }
        book.sql(
            "INSERT INTO statements VALUES (?, ?, ?, ?)",
            [month, edition.version, json.dumps(costs), json.dumps(statement)],
        )
        return True, statement


def _adjustments(stated: int, current: Edition, last_closed: int) -> list[Terms]:
    moved: Counter[tuple[str, str, str]] = Counter()
    for day, right, before, after in current.compared(stated, (days.first_day(), last_closed)):
        moved[days.month_of(day), right, before.holder] -= before.delivery
        moved[days.month_of(day), right, after.holder] += after.delivery
    return [
        {"month": month, "right": right, "holder": holder, "volume": volume}
        for (month, right, holder), volume in sorted(moved.items())
        if volume
    ]


def _fees(edition: Edition, span: Span, costs: dict[str, int]) -> Terms:
    taken: Counter[tuple[str, str]] = Counter()
    courses: dict[str, list[str]] = {}
    for district in edition.districts:
        for right, terms in district.basin.rights.items():
            courses[terms["point"]] = district.basin.course(terms["point"])
            for day in range(span[0], span[1] + 1):
                account = district.account(right, day)
                taken[terms["point"], account.holder] += account.taken
    shares, unshared = {}, 0
    for point, cost in costs.items():
        weights: Counter[str] = Counter()
        for (headgate, holder), volume in taken.items():
            if point in courses[headgate]:
                weights[holder] += volume
        if whole := weights.total():
            shares[point] = {holder: Fraction(cost * part, whole) for holder, part in weights.items() if part}
        else:
            unshared += cost
    return {"fees": rounded(shares), "unshared": unshared}
