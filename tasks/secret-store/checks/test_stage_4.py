from support import INIT, get, move, op, play, put

from testkit import BenchCase


class Reorganise(BenchCase):
    def test_move_and_rekey(self):
        """R4.1, R4.2, R4.3, R4.6: an old path still works, under a new key."""
        play(
            self.bench,
            INIT,
            put("a/k", "one"),
            move("a", "b", {"moved": 1}),
            move("c", "d", "missing"),
            op("rekey"),
            get("a/k", {"path": "b/k", "value": "one"}),
        )
