"""Exact numbers: reading, printing and rounding them."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

Answer = dict[str, Any]
ZERO = Fraction(0)


class Declined(Exception):
    def __init__(self, error: str, **more: object) -> None:
        self.answer: Answer = {"error": error, **more}


def shaped(pattern: str, word: str) -> str:
    if re.fullmatch(pattern, word, re.ASCII):
        return word
    raise ValueError(word)


def code(word: str) -> str:
    return shaped(r"[A-Za-z0-9-]{1,30}", word).upper()


def number(word: str) -> Fraction:
    return Fraction(shaped(r"\d{1,12}(\.\d{1,6})?", word))


def positive(word: str) -> Fraction:
    return number(shaped(r".*[1-9].*", word))


def plain(quantity: Fraction) -> str:
    places = quantity.denominator.bit_length()  # enough for any product of twos and fives
    whole, rest = divmod(int(quantity * 10**places), 10**places)
    return f"{whole}.{rest:0{places}}".rstrip("0").rstrip(".")


def cents(euros: Fraction) -> int:
    return (euros * 200 + 1) // 2


def apportion(euros: Mapping[str, Fraction]) -> dict[str, int]:
    shares = {key: amount * 100 // 1 for key, amount in euros.items()}
    missing = cents(sum(euros.values(), ZERO)) - sum(shares.values())
    for key in sorted(euros, key=lambda key: (shares[key] - euros[key] * 100, key))[:missing]:
        shares[key] += 1
    return shares
