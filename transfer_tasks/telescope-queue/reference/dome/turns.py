# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""The one way to the book: a turn is exclusive, up to date, and one transaction."""

import os
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from dome.book import Book
from dome.fields import Refused


class Turns:
    def __init__(self, book: Book) -> None:
        self._book = book
        self._taken = threading.Lock()

    @contextmanager
    def take(self) -> Iterator[Book]:
        """Never call a peer during a turn."""
        refusal = None
        with self._taken:
            try:
                self._book.catch_up()
                try:
                    yield self._book
                except Refused as refused:
                    refusal = refused  # what catching up wrote must still be kept
                self._book.database.commit()
            except Exception:
                # The plan in memory may now be ahead of the database; a restart builds it afresh.
                traceback.print_exc()
                os._exit(70)
        if refusal:
            raise refusal
