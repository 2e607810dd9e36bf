from support import full_lab, op, ruled

from testkit import BenchCase


class BenchBook(BenchCase):
    def test_steps_are_mirrored(self):
        """R9.1, R9.2, R9.3, R9.4: a step is brought in, and then taken back."""
        lab = full_lab(self.bench)
        lines = ["300101-0900 nk in 80 s1 p/a01", "300101-0901 nk move 30 p:a1 p:b2"]
        self.bench.write("room/book.log", ruled(*lines))
        lab.refuse(op("sync", folder="elsewhere"), "unknown")
        lab.do("sync", folder="room")
        lab.look("P:B2", ul=30, samples=["S1"])
        lab.run()
        self.bench.write("room/book.log", ruled(*lines, "300101-0902 nk oops"))
        lab.do("sync", folder="room")
        lab.look("P:B2", ul=0, samples=[])
        lab.run()
