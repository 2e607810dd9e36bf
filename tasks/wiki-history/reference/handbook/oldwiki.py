"""Turns the old wiki's export into editions."""

import re
from datetime import UTC, datetime
from typing import Any

from handbook.editing import new_page
from handbook.markup import tidy
from handbook.objections import Objection
from handbook.shelf import Delta, Edition, Page

REDIRECT = re.compile(r"#redirect \[\[(.*?)\]\]", re.IGNORECASE)


def _dated(record: Any) -> tuple[float, Page] | None:
    try:
        title, saved, text, user = tidy(record["page"]), record["saved"], record["text"], record.get("user")
        if type(saved) is not int:
            moment = datetime.fromisoformat(saved)
            saved = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (TypeError, KeyError, ValueError):
        return None
    if title is None or not isinstance(text, str):
        return None
    return saved, new_page(
        title, text.replace("\r\n", "\n"), user if user and isinstance(user, str) else "unknown"
    )


def _destinations(wiki: Edition, last: dict[str, Page]) -> dict[str, str]:
    """Where each redirect ends, of those that reach a real page."""
    pointing: dict[str, list[str]] = {}
    redirects = set()
    for key, page in last.items():
        if (found := REDIRECT.match(page.text)) and (target := tidy(found[1])):
            pointing.setdefault(target.casefold(), []).append(key)
            redirects.add(key)
    ends = {}
    for end in [key for key in pointing if key not in redirects and (key in last or wiki.lookup(key))]:
        waiting = list(pointing[end])
        while waiting:
            key = waiting.pop()
            ends[key] = end
            waiting += pointing.get(key, [])
    return ends


def convert(wiki: Edition, records: list[Any]) -> tuple[list[Delta], list[int]]:
    dated = list(map(_dated, records))
    saves = [page for _, page in sorted(filter(None, dated), key=lambda pair: pair[0])]
    if any(wiki.lookup(save.title) for save in saves):
        raise Objection("exists")
    ends = _destinations(wiki, {save.title.casefold(): save for save in saves})
    deltas, built = [], dict[str, Page]()
    for save in saves:
        key = save.title.casefold()
        if key not in ends and (key not in built or built[key].text != save.text):
            built[key] = built.get(key, save)._replace(text=save.text, by=save.by)
            deltas.append(Delta([built[key]], {key: built[key].id}))
    deltas.append(Delta(leads={key: (wiki.lookup(end) or built[end]).id for key, end in ends.items()}))
    return deltas, [position for position, pair in enumerate(dated) if pair is None]
