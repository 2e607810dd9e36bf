# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""What an accepted write says about things that have to be set up, and what it needs of them.

Writes depend on each other only through these subjects, and through rings of `behind` protests.
"""

import json
from collections.abc import Iterator
from typing import NamedTuple

from timing.fields import Json

ANYTHING = ""
NEW = "new"  # nothing has set it up
KNOWN = "known"  # something has
SAME = "same"  # nothing has, or with the same `fixed`
LENT = "lent"  # the last word on it made a loan


class Mention(NamedTuple):
    subject: str  # a kind, then what identifies one of that kind
    needs: str = ANYTHING
    says: str | None = None  # a JSON object, or None if the write only refers to the subject
    fixed: int | None = None  # what the first word settles for good: a runner's chip, a chip's runner


def _saying(subject: str, needs: str, fixed: int | None = None, **words: object) -> Mention:
    return Mention(subject, needs, json.dumps(words), fixed)


def _of_entry(entry: Json) -> Iterator[Mention]:
    bib, chip = entry["bib"], entry.get("chip")
    yield Mention(f"wave {entry['wave']}", KNOWN)
    yield _saying(
        f"runner {bib}", ANYTHING if chip is None else SAME, chip, wave=entry["wave"], group=entry["group"]
    )
    if chip is not None:
        yield Mention(f"chip {chip}", SAME, "{}", bib)


def _of_protest(form: Json) -> Iterator[Mention]:
    yield Mention(f"runner {form['bib']}", KNOWN)
    if form["kind"] == "behind":
        yield Mention(f"runner {form['other']}", KNOWN)
    yield _saying(f"protest {form['id']}", NEW, form=form, verdict="open")


def _of_loan(loan: Json) -> Iterator[Mention]:
    if bib := loan.get("bib"):
        yield Mention(f"runner {bib}", KNOWN)
    yield _saying(f"loan {loan['chip']} {loan['from']}", ANYTHING, lent=True, bib=bib)


def _of_write(op: str, body: Json) -> Iterator[Mention]:
    match op:
        case "wave":
            points = [(point["mats"], point["gap"]) for point in body["course"]]
            yield _saying(
                f"wave {body['id']}", NEW, gun=body["gun"], points=points, misses=body.get("misses") or 0
            )
        case "regun":
            yield _saying(f"wave {body['wave']}", KNOWN, gun=body["gun"])
        case "enter":
            for entry in body["runners"]:
                yield from _of_entry(entry)
        case "protest":
            for form in body["protests"]:
                yield from _of_protest(form)
        case "rule":
            for ruling in body["rulings"]:
                yield _saying(f"protest {ruling['id']}", KNOWN, verdict=ruling["verdict"])
        case "lend":
            for loan in body["loans"]:
                yield from _of_loan(loan)
        case "unlend":
            for loan in body["loans"]:
                yield _saying(f"loan {loan['chip']} {loan['from']}", LENT, lent=False)
        case "chute":
            yield _saying(f"chute {body['mat']}", ANYTHING, pairs=body["pairs"])


def mentions_in(op: str, body: Json) -> list[Mention]:
    """One for each subject. The body has been accepted, so it is not checked again."""
    return list(dict.fromkeys(_of_write(op, body)))
