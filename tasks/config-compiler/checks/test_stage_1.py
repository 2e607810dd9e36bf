from support import DUPLICATE, SYNTAX, expect

from testkit import BenchCase


class Language(BenchCase):
    def test_values(self):
        """R1.1, R1.3, R1.4, R1.6, R1.9: blocks, dotted keys and lists."""
        source = 'db {\n  port = 5_432; wait = 2s # slow\n}\ndb.hosts = ["a", "b",]\n'
        expect(self.bench, {source: {"db": {"port": 5432, "wait": 2000, "hosts": ["a", "b"]}}})

    def test_errors(self):
        """R1.10, R1.12: each is located."""
        expect(self.bench, {"a = 1\nb = ‸maybe": SYNTAX, "a = 1\n‸a = 2": DUPLICATE})
