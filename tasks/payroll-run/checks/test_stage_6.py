from support import ANA, W1, feed, week

from testkit import BenchCase


class PunchClocks(BenchCase):
    def test_a_dump(self):
        """R6.1, R6.2, R6.5: one shift, and one stray punch."""
        self.bench.write("dump.txt", "ana|10/01/29|0900|I|ward\nana|10/01/29|1100|O|\nana|10/02/29|1700|O|\n")
        loaded = {"added": ["ana-202910011400"], "problems": [{"line": 3, "reason": "unpaired"}]}
        feed(self.bench, *ANA, ("punches dump.txt", loaded), ("punches x", "no_file"), week(W1, minutes=120))
