"""One turn of work: claim a payout, call the bank outside any transaction, record what it said."""

from treasury import bank, payouts
from treasury.db import Session
from treasury.forms import Form, Json, Objection

CLAIM, BANK_WINDOW, MOST_SENDS = 90, 60, 3
NEXT_DUE = """
SELECT * FROM payouts AS p
WHERE due_at <= :now AND NOT EXISTS (SELECT 1 FROM pauses WHERE until > :now) AND (
    state = 'doubtful'
    OR state = 'queued' AND NOT EXISTS (SELECT 1 FROM payouts WHERE seller = p.seller AND state = 'doubtful'))
ORDER BY id LIMIT 1
"""


def claim(sql: Session, worker: str) -> Json | None:
    """The payout, with the state that it had. In the database it is doubtful before anything is sent."""
    for payout in sql(NEXT_DUE):
        if payout["state"] == "queued":
            payout["not_after"] = sql.time + BANK_WINDOW
        payout |= {
            "turn": payout["turn"] + 1,
            "worker": worker,
            "due_at": sql.time + CLAIM,
            "asked": sql.time,
        }
        sql(
            "UPDATE payouts SET state = 'doubtful', not_after = :not_after, turn = :turn, worker = :worker,"
            " due_at = :due_at WHERE id = :id",
            **payout,
        )
        return payout
    return None


def record(sql: Session, payout: Json, word: bank.Word) -> None:
    state, losses, rest = "doubtful", payout["losses"], bank.REST
    if word.meaning in ("paid", "rejected"):
        state = word.meaning
    elif word.meaning == "untouched":
        state = payout["state"]
    elif word.meaning == "absent" and payout["asked"] >= payout["not_after"]:
        losses, rest = losses + 1, 0
        state = "cancelled" if payout["old_reference"] else "queued" if losses < MOST_SENDS else "abandoned"
    if word.pause is not None:
        sql("DELETE FROM pauses WHERE until <= :now")
        sql("INSERT INTO pauses VALUES (:now + :pause)", pause=word.pause)
        rest = 0 if state == "queued" else rest
    if not sql(
        "UPDATE payouts SET state = :state, losses = :losses, due_at = :now + :rest, worker = NULL"
        " WHERE id = :id AND turn = :turn RETURNING id",
        **payout | {"state": state, "losses": losses, "rest": rest},
    ):
        raise Objection(409, "claim_lost")


def take_turn(form: Form) -> Json:
    with Session() as sql:
        payout = claim(sql, form.text("worker"))
    if payout is None:
        return {"payout": None}
    word = bank.send(payout) if payout["state"] == "queued" else bank.look_up(payout)
    with Session() as sql:
        record(sql, payout, word)
        return {"payout": payouts.show(sql, form, f"p-{payout['id']}")}


def evict(sql: Session, form: Form, worker: str) -> Json:
    ended = sql(
        "UPDATE payouts SET worker = NULL, due_at = :now, turn = turn + 1"
        " WHERE worker = :worker AND due_at > :now RETURNING id",
        worker=worker,
    )
    return {"payouts": [f"p-{id}" for id in sorted(row["id"] for row in ended)]}
