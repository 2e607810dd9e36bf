# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""Holds JSON to a type annotation, so that the types in `bodies` are the only statement of the forms."""

import json
import re
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, Union, get_args, get_origin, is_typeddict

from examhall.refusals import Invalid

Sieve = Callable[[Any], Any]


def decode(text: bytes, annotation: Any) -> Any:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Invalid("not JSON") from error
    return sieve_for(annotation)(value)


def passing(test: Callable[[Any], object], then: Sieve = lambda value: value) -> Sieve:
    def sieve(value: Any) -> Any:
        if not test(value):
            raise Invalid(repr(value)[:80])
        return then(value)

    return sieve


@cache
def sieve_for(annotation: Any) -> Sieve:
    """A function that returns its argument with only the declared fields, or raises Invalid."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if is_typeddict(annotation):
        fields = [(name, sieve_for(inner)) for name, inner in annotation.__annotations__.items()]
        return passing(
            lambda value: type(value) is dict,
            lambda value: {name: sieve(value.get(name)) for name, sieve in fields},
        )
    if origin is Annotated:
        return _bounded(*parts)
    if origin is dict:
        key, entry = map(sieve_for, parts)
        return passing(lambda value: type(value) is dict, lambda d: {key(k): entry(d[k]) for k in d})
    if origin is Union or type(None) in parts:
        present = sieve_for(parts[0])
        return lambda value: None if value is None else present(value)
    return lambda value: value


def _bounded(base: Any, bound: Any) -> Sieve:
    """Text is bounded by a pattern, a number by a range, and a list by a range of lengths."""
    if base is str:
        pattern = re.compile(bound)
        return passing(lambda value: type(value) is str and pattern.fullmatch(value))
    if base is int:
        return passing(lambda value: type(value) is int and value in bound)
    item = sieve_for(get_args(base)[0])
    return passing(
        lambda value: type(value) is list and len(value) in bound, lambda items: list(map(item, items))
    )
