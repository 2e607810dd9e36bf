# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""The five ways of saying no. Each is raised before anything has been changed."""

from collections.abc import Collection, Container, Hashable, Mapping
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Refused(Exception):
    status: int


class Invalid(Refused):
    status = 400


class Stranger(Refused):
    status = 401


class Forbidden(Refused):
    status = 403


class Unknown(Refused):
    status = 404


class Conflict(Refused):
    status = 409


def known(things: Mapping[K, V], name: K) -> V:
    if name not in things:
        raise Unknown(name)
    return things[name]


def unused(things: Container[K], name: K) -> K:
    if name in things:
        raise Conflict(name)
    return name


def all_different(names: Collection[Hashable]) -> None:
    if len(set(names)) < len(names):
        raise Invalid("the same id twice")
