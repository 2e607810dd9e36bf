"""Spreading files over the cores, where that is safe and worth it."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

MANY = 100
MOST_WORKERS = 4

_inherited: tuple[Callable[[Any], Any], Sequence[Any]]


def _inherit(function: Callable[[Any], Any], items: Sequence[Any]) -> None:
    global _inherited
    _inherited = function, items


def _call(number: int) -> Any:
    function, items = _inherited
    return function(items[number])


def map_in_order(function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """Workers are forked, to share the index. A process with threads cannot fork safely, and works alone."""
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    workers = min(MOST_WORKERS, len(os.sched_getaffinity(0))) if can_fork else 1
    if len(items) < MANY or workers == 1 or multiprocessing.current_process().daemon:
        yield from map(function, items)
        return
    context = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(workers, context, _inherit, (function, items)) as pool:
        yield from pool.map(_call, range(len(items)), chunksize=8)
