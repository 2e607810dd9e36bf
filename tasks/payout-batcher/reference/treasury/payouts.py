"""Cutting, showing and cancelling payouts."""

from treasury.db import Session
from treasury.forms import Form, Json, Objection
from treasury.sellers import all_statements

LEAST_PAYOUT, BANK_LIMIT = 1000, 5_000_000
# While a payout has a worker, due_at is the end of the claim.
SHOWN = """
SELECT 'p-' || id AS id, seller, cents, state, iif(due_at > :now, worker, NULL) AS worker,
    iif(due_at > :now AND worker NOT NULL, due_at, NULL) AS claim_until
FROM payouts
"""


def show(sql: Session, form: Form, payout: str) -> Json:
    return sql.one(SHOWN + "WHERE :name LIKE 'p-%' AND payouts.id = substr(:name, 3)", name=payout)


def cut_batch(sql: Session, form: Form) -> tuple[int, Json]:
    batch = form.text("id")
    is_new = sql("INSERT OR IGNORE INTO batches VALUES (:batch) RETURNING id", batch=batch)
    for seller in all_statements(sql) if is_new else []:
        owed = seller["available"]
        if owed < LEAST_PAYOUT or seller["blocked"]:
            continue
        for remaining in range(-(-owed // BANK_LIMIT), 0, -1):
            cents = -(-owed // remaining)
            owed -= cents
            sql(
                "INSERT INTO payouts (batch, seller, account, cents, state)"
                " VALUES (:batch, :id, :account, :cents, 'queued')",
                batch=batch,
                cents=cents,
                **seller,
            )
    return 201 if is_new else 200, {"payouts": sql(SHOWN + "WHERE batch = :id ORDER BY payouts.id", id=batch)}


def cancel(sql: Session, form: Form, payout: str) -> Json:
    if show(sql, form, payout)["state"] not in ("queued", "cancelled"):
        raise Objection(409, "too_late")
    sql("UPDATE payouts SET state = 'cancelled' WHERE id = substr(:name, 3)", name=payout)
    return show(sql, form, payout)
