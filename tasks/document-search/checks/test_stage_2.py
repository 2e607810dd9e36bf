from support import Library

from testkit import BenchCase


class Queries(BenchCase):
    def test_operators_and_a_mistake(self):
        """R2.2, R2.3, R2.4, R2.8: a phrase, a prefix and an open parenthesis."""
        library = Library(self.bench)
        library.fill(a="notice period", b="period of notice", c="tenant", d="tenancy draft")
        self.assertEqual(library.found('"notice period" OR tenan* NOT draft'), "ac")
        self.assertEqual(library.mistake("notice (a OR b"), ("open-paren", 7))
