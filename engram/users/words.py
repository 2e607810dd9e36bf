"""Comparing short English texts by the words that carry their meaning."""

import re

_COMMON = """a about after all also an and any are as at be been before but by can could did do does each
for from get go had has have how i if in into is it its just like me more must my need no not of on one
only or our out please shall should so some than that the their them then there these they this those to
up us use want was we were what when where whether which who why will with would you your"""
_COMMON_WORDS = frozenset(_COMMON.split())
_WORD = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|ly|e|(?<!s)s)$")


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def stems(text: str) -> set[str]:
    telling = (word for word in words(text) if word not in _COMMON_WORDS)
    return {_ENDING.sub("", word)[:6] for word in telling if len(word) > 1 or word.isdigit()}


def sentences(text: str) -> list[str]:
    return [sentence for sentence in re.split(r"(?<=[.!?])\s+|\n", text) if sentence.strip()]
