# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""Reading entries into one spelling, so that equal content compares equal."""

import re
from collections.abc import Callable
from datetime import date, datetime
from typing import Any, NamedTuple

from watermaster.days import FOR_EVER

Terms = dict[str, Any]
NAME = "[a-z0-9-]{1,40}"
INSTANT = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(Z|[+-]\d\d:[0-5]\d)"
STATUS = {"invalid": 400, "not_found": 404}


class Objection(Exception):
    """Why the commissioner's request is turned down."""

    def __init__(self, word: str = "invalid") -> None:
        self.word = word
        self.status = STATUS.get(word, 409)


class Entry(NamedTuple):
    kind: str
    subject: str
    revision: int
    terms: Terms


def spelled(pattern: str, given: object) -> str:
    if isinstance(given, str) and re.fullmatch(pattern, given, re.ASCII):
        return given
    raise Objection


def ordinal(given: object) -> int:
    try:
        return date.fromisoformat(spelled(r"\d{4}-\d\d-\d\d", given)).toordinal()
    except ValueError:
        raise Objection from None


class Form:
    """A JSON object whose fields are taken one at a time."""

    def __init__(self, given: object) -> None:
        if not isinstance(given, dict):
            raise Objection
        self.fields: Terms = given

    def has(self, field: str) -> bool:
        return self.fields.get(field) is not None

    def name(self, field: str) -> str:
        return spelled(NAME, self.fields.get(field))

    def day(self, field: str) -> int:
        return ordinal(self.fields.get(field))

    def count(self, field: str, least: int = 0, most: int = 10**12) -> int:
        figure = self.fields.get(field)
        if type(figure) is int and least <= figure <= most:
            return figure
        raise Objection

    def part(self, field: str) -> "Form":
        return Form(self.fields.get(field))

    def anniversary(self, field: str) -> str:
        text = spelled(r"\d\d-\d\d", self.fields.get(field))
        ordinal(f"2000-{text}")
        return text

    def instant(self, field: str) -> int:
        try:
            return int(datetime.fromisoformat(spelled(INSTANT, self.fields.get(field))).timestamp())
        except ValueError:
            raise Objection from None

    def period(self) -> Terms:
        opens, closes = self.day("from"), self.day("to") if self.has("to") else FOR_EVER
        if closes < opens:
            raise Objection
        return {"from": opens, "to": closes}


def point_terms(form: Form) -> Terms:
    downstream = form.name("downstream") if form.has("downstream") else None
    travel = form.count("travel", most=10 if downstream else 0) if form.has("travel") else 0
    return {"downstream": downstream, "travel": travel}


def seep_terms(form: Form, most: int) -> tuple[str, list[int]]:
    percents = form.fields.get("percents")
    if not isinstance(percents, list) or not 1 <= len(percents) <= 30:
        raise Objection
    if any(type(percent) is not int or percent < 0 for percent in percents) or sum(percents) > most:
        raise Objection
    return form.name("point"), percents


def right_terms(form: Form) -> Terms:
    terms: Terms = {
        "holder": form.name("holder"),
        "point": form.name("point"),
        "priority": form.day("priority"),
        "rate": form.count("rate"),
        "volume": form.count("volume") if form.has("volume") else None,
    }
    if form.has("returns"):
        drain = form.part("returns")
        terms["returns"] = [drain.name("point"), drain.count("percent", most=100)]
    if form.has("season"):
        terms["season"] = [form.part("season").anniversary(end) for end in ("from", "to")]
    if form.has("backed_by"):
        backing = form.part("backed_by")
        terms["backed_by"] = [backing.name("pond"), backing.count("loss", most=99)]
    if form.has("seeps"):
        terms["seeps"] = seep_terms(form.part("seeps"), 100 - terms.get("returns", ["", 0])[1])
    if form.has("pond"):
        if terms.keys() & {"returns", "backed_by", "seeps"}:
            raise Objection
        pond = form.part("pond")
        terms["pond"] = [pond.count("capacity"), pond.count("evaporation", most=1000)]
    return terms


def decree_terms(form: Form) -> Terms:
    sets: Terms = {}
    if form.has("rate"):
        sets["rate"] = form.count("rate")
    if form.has("holder"):
        sets["holder"] = form.name("holder")
    if "volume" in form.fields:
        sets["volume"] = form.count("volume") if form.has("volume") else None
    if not sets:
        raise Objection
    return {"right": form.name("right"), "signed": form.instant("signed"), "sets": sets, **form.period()}


def agreement_terms(form: Form) -> Terms:
    if form.name("right") == form.name("behind"):
        raise Objection
    return {"right": form.name("right"), "behind": form.name("behind"), **form.period()}


def canal_terms(form: Form) -> Terms:
    terms: Terms = {
        "intake": form.name("intake"),
        "outfall": form.name("outfall"),
        "rate": form.count("rate"),
        "volume": form.count("volume") if form.has("volume") else None,
    }
    if terms["intake"] == terms["outfall"]:
        raise Objection
    if form.has("season"):
        terms["season"] = [form.part("season").anniversary(end) for end in ("from", "to")]
    return terms


READERS: dict[str, Callable[[Form], Terms]] = {
    "point": point_terms,
    "right": right_terms,
    "canal": canal_terms,
    "decree": decree_terms,
    "agreement": agreement_terms,
}


def read_entry(form: Form) -> Entry:
    """A void canal, decree or agreement has no terms, and a void reading no volume."""
    kind = form.name("kind")
    revision = form.count("revision", least=1) if form.has("revision") else 1
    void = form.fields["void"] if form.has("void") else False
    if not isinstance(void, bool):
        raise Objection
    if kind == "reading":
        point, day = form.name("point"), form.day("day")
        volume = None if void else form.count("volume")
        return Entry(kind, f"{point}/{day}", revision, {"point": point, "day": day, "volume": volume})
    if kind not in READERS or (void and kind in ("point", "right")):
        raise Objection
    return Entry(kind, form.name("id"), revision, {} if void else READERS[kind](form))


def read_batch(form: Form) -> list[Entry]:
    listed = form.fields.get("entries")
    if not listed or not isinstance(listed, list):
        raise Objection
    return [read_entry(Form(item)) for item in listed]
