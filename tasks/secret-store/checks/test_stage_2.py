from support import INIT, get, grant, op, play, put

from testkit import BenchCase


class Grants(BenchCase):
    def test_a_grant_from_start_to_end(self):
        """R2.1, R2.2, R2.6, R2.7, R2.9: grant, rotate, rescope and revoke."""
        [old] = play(self.bench, INIT, put("a/b"), grant("app", {"a": ["read"]}))
        [new] = play(self.bench, put("a/b", "v", "forbidden", by=old), op("rotate", by=old))
        play(
            self.bench,
            get("a/b", by=new),
            op("rescope", name="app", scope={}),
            get("a/b", "forbidden", by=new),
            op("revoke", name="app"),
            get("a/b", "unauthenticated", by=new),
        )
