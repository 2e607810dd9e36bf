from support import INIT, get, ls, op, play, put

from testkit import BenchCase


class Secrets(BenchCase):
    def test_versions(self):
        """R1.4, R1.6, R1.7, R1.9, R1.10: the life of a secret."""
        play(
            self.bench,
            INIT,
            put("a/b", "one", {"version": 1}),
            put("a/b", "two", {"version": 2}),
            get("a/b", {"value": "two"}),
            op("destroy", path="a/b", version=1),
            get("a/b", "destroyed", version=1),
            ls("a", ["a/b"]),
        )

    def test_refusals(self):
        """R1.2, R1.5, R1.8: bad paths, tokens and expectations."""
        play(
            self.bench,
            INIT,
            get("A", "malformed"),
            get("a", "unauthenticated", by="x"),
            put("a", "v", "conflict", expect=3),
        )
