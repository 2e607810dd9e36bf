"""From words to answers."""

from collections.abc import Callable
from datetime import UTC, date, datetime
from fractions import Fraction
from pathlib import Path
from typing import Any

from planner import accounts, netting, questions
from planner.daybook import Daybook
from planner.draft import Draft
from planner.figures import Answer, Declined, code, number, positive, shaped
from planner.scene import Scene
from plumbing import now


def _day(word: str) -> str:
    return str(date.fromisoformat(shaped(r"\d{4}-\d\d-\d\d", word)))


def _count(word: str) -> int:
    return int(shaped(r"\d{1,12}", word))


def _demand(word: str) -> tuple[str, Fraction]:
    part, quantity = word.split(":")
    return code(part), positive(quantity)


def _cursor(word: str) -> tuple[int, str, str]:
    edition, day, last = word.split("/")
    return _count(edition), _day(day), code(last)


READERS: dict[str, Callable[[str], Any]] = {
    "CODE": code,
    "NUMBER": number,
    "UNIT": lambda word: shaped("ea|m|kg", word),
    "FILE": Path,
    "EDITION": _count,
    "MONTH": lambda word: _day(f"{word}-01")[:7],
    "DEMAND": _demand,
    **dict.fromkeys(("on", "from", "until"), _day),
    "qty": positive,
    "edition": _count,
    "known": lambda word: datetime.fromisoformat(shaped(r".+T.+(Z|[+-]\d\d:\d\d)", word)).astimezone(UTC),
    "limit": lambda word: int(shaped(r"0*([1-9]\d{0,2}|1000)", word)),
    "after": _cursor,
}
ORDERABLE = {
    "part": "CODE UNIT",
    "use": "CODE CODE NUMBER from until",
    **dict.fromkeys(("price", "stock", "lot"), "CODE NUMBER from until"),
}
ENTRIES = {**ORDERABLE, "order": "FILE", "revert": "EDITION", "listing": "FILE from"}
QUESTIONS: dict[str, tuple[str, Callable[..., Answer]]] = {
    "recipe": ("CODE on", questions.recipe),
    "explode": ("CODE on qty", questions.explode),
    "where": ("CODE on", questions.where),
    "cost": ("CODE on qty", questions.cost),
    "history": ("CODE CODE", questions.history),
    "trend": ("CODE from until", questions.trend),
    "book": ("on limit after", questions.price_book),
    "plan": ("DEMAND on", netting.plan),
    "value": ("on", accounts.value),
}


def _read(synopsis: str, words: list[str]) -> tuple[list[Any], dict[str, Any]]:
    """A synopsis has its fixed words in capitals, and its options in lower case."""
    fixed = [kind for kind in synopsis.split() if kind.isupper()]
    if fixed == ["DEMAND"]:
        fixed *= max(1, sum("=" not in word for word in words))
    try:
        values = [READERS[kind](word) for kind, word in zip(fixed, words[: len(fixed)], strict=True)]
        given = [word.split("=", 1) for word in words[len(fixed) :]]
        options = {
            name: READERS[name](text) for name, text in given if name.islower() and name in synopsis.split()
        }
    except (ValueError, OverflowError):
        raise Declined("usage") from None
    if len(options) < len(given) or (
        "until" in options and options["until"] <= options.get("from", str(now().date()))
    ):
        raise Declined("usage")
    return values, options


def _enter(draft: Draft, allowed: dict[str, str], verb: str, *words: str) -> None:
    if verb not in allowed:
        raise Declined("usage")
    values, options = _read(allowed[verb], list(words))
    days = options.get("from", ""), options.get("until", "")
    if verb == "part":
        draft.introduce(*values)
    elif verb == "revert":
        draft.revert(*values)
    elif verb in ORDERABLE:
        draft.require(*values[:-1])
        draft.set(values[0], values[1] if verb == "use" else verb, values[-1], *days)
    else:
        try:
            content = values[0].read_bytes()
            script = content.decode("utf-8-sig") if verb == "order" else ""
        except (OSError, UnicodeDecodeError):
            raise Declined("unreadable") from None
        if verb == "order":
            _enter_order(draft, script)
        else:
            from planner import listings  # seldom needed, and slow to load

            listings.enter(draft, content, days[0])


def _enter_order(draft: Draft, script: str) -> None:
    for line, text in enumerate(script.split("\n"), 1):
        try:
            if text.strip():
                _enter(draft, ORDERABLE, *text.split())
        except Declined as declined:
            declined.answer["line"] = line
            raise


def _scene(book: Daybook, options: dict[str, Any]) -> Scene:
    """Takes out of the options those that choose the scene."""
    edition, day = len(book.recorded), str(now().date())
    if "after" in options:
        edition, day, options["after"] = options["after"]
        if len(options) > 2 or edition > len(book.recorded):
            raise Declined("usage")
    elif "known" in options:
        known = options.pop("known")
        times = enumerate(map(datetime.fromisoformat, book.recorded), 1)
        edition, day = max((n for n, time in times if time <= known), default=0), str(known.date())
    elif "edition" in options:
        edition = options.pop("edition")
        if not 0 < edition <= len(book.recorded):
            raise Declined("unknown_edition")
        day = book.recorded[edition - 1][:10]
    return Scene(book, edition, options.pop("on", day))


def _ask(book: Daybook, verb: str, words: list[str]) -> Answer:
    synopsis, question = QUESTIONS[verb]
    values, options = _read(f"{synopsis} edition known", words)
    required = {"trend": ["from", "until"], "book": ["limit"]}.get(verb, [])
    if not options.keys() >= set(required) or options.keys() >= {"edition", "known"}:
        raise Declined("usage")
    scene = _scene(book, options)
    if verb != "plan":
        scene.require(*values)
    values += map(options.pop, required)
    return question(scene, *values, **options)


def respond(book: Daybook, words: list[str]) -> Answer:
    verb, *rest = words or [""]
    try:
        with book.turn():
            if verb in QUESTIONS:
                return _ask(book, verb, rest)
            if verb == "close":
                return accounts.close(_scene(book, {}), *_read("MONTH", rest)[0])
            draft = Draft(book)
            try:
                _enter(draft, ENTRIES, verb, *rest)
                return draft.publish()
            finally:
                draft.wipe()
    except Declined as declined:
        return declined.answer
