"""Applies a feed to a catalogue, at most once for each delivery."""

import json
import re

from intake import commas
from intake.catalogue import Catalogue
from intake.source import Source
from intake.stockline import Run
from intake.verdicts import PATTERNS, Declined, Halt, Item, Problems

MOST_STOCK = 9_999_999
LOOKED_AT = {
    "drop": {"sku": PATTERNS["sku"]},
    "adjust": {"sku": PATTERNS["sku"], "stock": re.compile("[+-][0-9]{1,7}")},
}


def _stage_range(catalogue: Catalogue, rows: commas.Rows, problems: Problems) -> None:
    for line, row in rows:
        item = problems.item(line, row)
        if item and not catalogue.stage_first(item) and catalogue.find(item.sku) != item:
            problems.add(line, "duplicate")


def _stage_amendments(catalogue: Catalogue, rows: commas.Rows, problems: Problems) -> None:
    for line, row in rows:
        action = row["action"]
        if action == "put":
            if item := problems.item(line, row):
                catalogue.stage(item)
        elif action not in LOOKED_AT:
            problems.add(line, "value", field="action")
        elif not problems.accept(line, row, LOOKED_AT[action]):
            continue
        elif not (item := catalogue.find(row["sku"].upper())):
            problems.add(line, "unknown")
        elif action == "drop":
            catalogue.stage(Item(item.sku, None, None, None))
        elif 0 <= (stock := item.stock + int(row["stock"])) <= MOST_STOCK:
            catalogue.stage(item._replace(stock=stock))
        else:
            problems.add(line, "range")


def receive(
    catalogue: Catalogue, command: str, source: Source, delivery: str | None, force: bool
) -> dict[str, int]:
    if command == "amend" and not catalogue.edition:
        raise Declined("no-supplier")
    problems = Problems()
    run = None
    try:
        if command == "stockline":
            run = Run(source)
            delivery = f"run-{run.number}"
        if receipt := catalogue.sql("SELECT * FROM receipts WHERE delivery = ?", (delivery,)).fetchone():
            if receipt[1] != command + source.fingerprint():
                raise Declined("reused")
            return dict(json.loads(receipt[2]))
        if run and run.number < catalogue.scalar("SELECT max(run) FROM receipts"):
            raise Declined("stale")
        if command == "amend":
            _stage_amendments(catalogue, commas.rows(source, problems, "action", *PATTERNS), problems)
        else:
            _stage_range(
                catalogue, run.rows(problems) if run else commas.rows(source, problems, *PATTERNS), problems
            )
    except Halt as halt:
        problems.add(*halt.args)
    problems.conclude()
    if command != "amend":
        held, leaving = catalogue.summary()["items"], catalogue.remove_the_rest()
        if held >= 10 and 2 * leaving > held and not force:
            raise Declined("shrink")
    answer = catalogue.merge()
    if delivery:
        receipt = (delivery, command + source.fingerprint(), json.dumps(answer), run and run.number)
        catalogue.sql("INSERT INTO receipts VALUES (?, ?, ?, ?)", receipt)
    catalogue.checkpoint()
    return answer
