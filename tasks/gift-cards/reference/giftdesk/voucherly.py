"""The old provider's exports."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator

from giftdesk import wallet
from giftdesk.forms import MOST_CENTS, Declined, Json, card_code, insist
from giftdesk.safe import Safe

COLUMNS = ("txn", "card", "type", "amount")
SIGNS = {"SALE": 1, "TOPUP": 1, "RETURN": 1, "SPEND": -1}
EUROS = re.compile(
    r"(?P<whole>\d{1,20}|\d{1,3}(?P<group>[.,])\d{3}(?:(?P=group)\d{3})?)(?:(?P<point>[.,])(?P<cents>\d\d?))?",
    re.ASCII,
)


def cents_in(cell: str) -> int:
    figure = EUROS.fullmatch(re.sub(r"^(€|EUR)\s*|\s*(€|EUR)$", "", cell, count=1))
    if figure is None or (figure["point"] and figure["point"] == figure["group"]):
        raise Declined("invalid")
    cents = int(re.sub("[.,]", "", figure["whole"]) + (figure["cents"] or "").ljust(2, "0"))
    insist(0 < cents <= MOST_CENTS)
    return cents


def rows_in(export: bytes) -> Iterator[list[str]]:
    """The cells of our four columns; a missing cell is empty."""
    text = io.StringIO(export.decode("utf-8-sig"), newline=None)
    for line in text:
        for separator in ",;":
            dialect: Json = {"delimiter": separator, "skipinitialspace": True}
            names = [name.strip().lower() for name in next(csv.reader([line], **dialect))]
            if set(COLUMNS) <= set(names):
                for cells in csv.reader(text, **dialect):
                    if "".join(cells).strip():
                        named = dict(zip(names, cells, strict=False))
                        yield [named.get(column, "").strip() for column in COLUMNS]
                return
    raise Declined("invalid")


def take_export(safe: Safe, export: bytes) -> Json:
    try:
        rows = list(rows_in(export))
    except (UnicodeDecodeError, csv.Error):
        raise Declined("invalid") from None
    report = {"taken": 0, "duplicates": 0, "bad": 0, "shortfall": 0}
    nets: defaultdict[str, int] = defaultdict(int)
    for txn, card, kind, amount in rows:
        try:
            insist(txn and kind.upper() in SIGNS)
            code, change = card_code(card), SIGNS[kind.upper()] * cents_in(amount)
        except Declined:
            report["bad"] += 1
            continue
        if safe("INSERT OR IGNORE INTO voucherly VALUES (?) RETURNING txn", txn.lstrip("0")):
            report["taken"] += 1
            nets[wallet.successor(safe, code)] += change
        else:
            report["duplicates"] += 1
    for code, net in nets.items():
        wallet.ensure(safe, code)
        possible = max(net, -wallet.cash_pot(safe, code)["free"])
        wallet.fund(safe, code, possible)
        report["shortfall"] += possible - net
    return report
