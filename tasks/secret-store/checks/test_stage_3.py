from support import INIT, audit, get, op, play

from testkit import BenchCase


class Audit(BenchCase):
    def test_requests_are_chained(self):
        """R3.1, R3.2, R3.4, R3.6: a line for each request, refused or not."""
        items = [{"path": "a", "value": "1"}, {"path": "b", "value": "2"}]
        play(
            self.bench,
            INIT,
            op("put-all", {"versions": [1, 1]}, items=items),
            get("c", "missing"),
            op("verify", {"intact": True, "entries": 3}),
        )
        self.assertEqual([entry["outcome"] for entry in audit(self.bench)], ["ok", "ok", "missing"])
