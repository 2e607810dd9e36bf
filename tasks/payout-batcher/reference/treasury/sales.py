"""Sales and refunds: who holds how much of each."""

import json
from collections.abc import Callable
from fractions import Fraction

from treasury.db import Session
from treasury.forms import Form, Json, Objection

HOUSE = "~house"  # sorts after every seller id, which is its place in a tie
DAY = 86400


def apportion(cents: int, weights: dict[str, int]) -> dict[str, int]:
    whole = sum(weights.values())
    parts = {party: cents * weight // whole for party, weight in weights.items()}
    queue = sorted(weights, key=lambda party: (-(cents * weights[party] % whole), party))
    for party in queue[: cents - sum(parts.values())]:
        parts[party] += 1
    return parts


def once(sql: Session, id: str, request: object, carry_out: Callable[[], dict[str, int]]) -> tuple[int, Json]:
    spelled = json.dumps(request, sort_keys=True)
    for receipt in sql("SELECT * FROM receipts WHERE id = :id", id=id):
        if receipt["request"] != spelled:
            raise Objection(409, "conflict")
        return 200, json.loads(receipt["answer"])
    parts = carry_out()
    answer = {"fee": parts.pop(HOUSE), "parts": parts}
    sql(
        "INSERT INTO receipts VALUES (:id, :request, :answer)",
        id=id,
        request=spelled,
        answer=json.dumps(answer),
    )
    return 201, answer


def sell(sql: Session, form: Form) -> tuple[int, Json]:
    sale, cents, fee_bp = form.text("id"), form.number("cents"), form.number("fee_bp", 0, 10_000)
    shares = form.forms("shares")
    weights = {share.text("seller"): share.number("weight", most=10**9) for share in shares}
    if not 0 < len(weights) == len(shares):
        raise Objection

    def take_stakes() -> dict[str, int]:
        fee = round(Fraction(cents * fee_bp, 10_000))
        parts = apportion(cents - fee, weights) | {HOUSE: fee}
        for party, part in parts.items():
            terms = {"bp": 0, "days": 0}
            if party != HOUSE:
                terms = sql.one("SELECT bp, days FROM sellers WHERE id = :party", party=party)
            sql(
                "INSERT INTO stakes VALUES (:sale, :party, :part, :reserve, :now, :now + :wait)",
                sale=sale,
                party=party,
                part=part,
                reserve=-(-part * terms["bp"] // 10_000),
                wait=terms["days"] * DAY,
            )
        return parts

    return once(sql, sale, [cents, fee_bp, weights], take_stakes)


def refund(sql: Session, form: Form, sale: str) -> tuple[int, Json]:
    cents = form.number("cents")

    def give_up_stakes() -> dict[str, int]:
        stakes = {
            row["party"]: row["holds"] for row in sql("SELECT * FROM stakes WHERE sale = :sale", sale=sale)
        }
        if cents > sum(stakes.values()):
            raise Objection(409, "exceeds") if stakes else Objection(404, "unknown")
        parts = apportion(cents, stakes)
        for party, part in parts.items():
            sql(
                "UPDATE stakes SET holds = holds - :part, reserve = max(0, reserve - :part)"
                " WHERE sale = :sale AND party = :party",
                sale=sale,
                party=party,
                part=part,
            )
        return parts

    return once(sql, f"{sale}/{form.text('id')}", cents, give_up_stakes)
