from support import Script

from testkit import BenchCase


class Satellite(BenchCase):
    def test_the_second_message_comes_first(self):
        """R3.1, R3.2, R3.3, R3.5: it is held until the first arrives."""
        with Script(self.bench, "ann", "bo") as s:
            s("ann add Carex ''")
            s("ann tag ann-1 sedge")
            s.send("ann", "bo", only="ann:2-2")
            s("bo status", seen={}, held=1, wanted=["ann:1-1"])
            s.send("ann", "bo", only="ann:1-1")
            s("bo show ann-1", tags=["sedge"])
            s("ann pack stick ann:2-1", error="usage")
