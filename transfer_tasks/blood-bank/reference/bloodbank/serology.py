# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""Which blood suits whom."""

from collections.abc import Iterable
from typing import NamedTuple

from bloodbank.storage import Row


class Blood(NamedTuple):
    product: str
    groups: str
    antigens: str
    donors: str  # at least those that somebody avoids


class Recipient(NamedTuple):
    group: str
    antibodies: str
    avoid: str


def words(names: Iterable[str]) -> str:
    return " ".join(sorted(set(names)))


def blood_of(bag: Row) -> Blood:
    return Blood(bag["product"], bag["groups"], bag["antigens"], bag["watched"])


def recipient_of(patient: Row) -> Recipient:
    return Recipient(patient["blood_group"], patient["antibodies"], patient["avoid"])


def _within(group: str, other: str, marks: str) -> bool:
    return all(mark in other for mark in marks if mark in group)


def _group_suits(product: str, given: str, own: str) -> bool:
    if product == "red":
        return _within(given, own, "AB+")
    return _within(own, given, "AB") and (product == "plasma" or _within(given, own, "+"))


def suits(blood: Blood, recipient: Recipient) -> bool:
    return (
        all(_group_suits(blood.product, group, recipient.group) for group in blood.groups.split())
        and set(blood.antigens.split()).isdisjoint(recipient.antibodies.split())
        and set(blood.donors.split()).isdisjoint(recipient.avoid.split())
    )
