from support import Script

from testkit import BenchCase


class Duplicates(BenchCase):
    def test_two_notes_become_one(self):
        """R4.1, R4.2, R4.3: one title, and two bodies."""
        with Script(self.bench, "ann") as s:
            s("ann add Dryas east")
            s("ann add Dryas west")
            s("ann join ann-2 ann-1")
            s("ann show ann-2", id="ann-1", aliases=["ann-2"], disputed={"body": ["east", "west"]})
            s("ann join ann-1 ann-2", error="same-note")
