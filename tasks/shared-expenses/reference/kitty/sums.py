"""Amounts, plain or worked out."""

import re
from fractions import Fraction

from kitty.words import NUMBER, Word

DEEPEST = 20


class Sum:
    def __init__(self, word: Word) -> None:
        self.word = word
        self.at = 1

    def eat(self, shape: str) -> str:
        found = re.compile(shape).match(self.word.text, self.at)
        self.at = found.end() if found else self.at
        return found[0] if found else ""

    def terms(self, depth: int, closer: str) -> Fraction:
        value = self.factors(depth)
        while sign := self.eat("[-+]"):
            value += self.factors(depth) * (1 if sign == "+" else -1)
        if not (self.eat(re.escape(closer)) if closer else self.at == len(self.word.text)):
            raise self.word.fault("syntax", self.at)
        return value

    def factors(self, depth: int) -> Fraction:
        value = self.operand(depth)
        while sign := self.eat("[*/]"):
            other = self.operand(depth)
            if sign == "/" and not other:
                raise self.word.fault("amount")
            value = value * other if sign == "*" else value / other
        return value

    def operand(self, depth: int) -> Fraction:
        if depth < DEEPEST and self.eat(r"\("):
            return self.terms(depth + 1, ")")
        digits = self.eat(r"[0-9]+(?:\.[0-9]*)?")
        if not digits or digits.endswith("."):
            raise self.word.fault("syntax", self.at)
        return Fraction(digits)


def units_of(word: Word, decimals: int) -> int:
    if word.text.startswith("="):
        value = Sum(word).terms(0, "")
    elif re.fullmatch(NUMBER, word.text):
        value = Fraction(word.text)
    else:
        raise word.fault("amount")
    value *= 10**decimals
    if value <= 0 or value.denominator != 1:
        raise word.fault("amount")
    return int(value)
