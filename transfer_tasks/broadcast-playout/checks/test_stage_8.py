from support import Site, book, gap, op, order, plan, refused, station

from testkit import BenchCase


class Standby(BenchCase):
    def test_bumped_and_back(self):
        """R8.1, R8.2, R8.5, R8.6, R8.7"""
        look = op("spot", id="cheap")
        answers = Site(self.bench).ask(
            *(
                station(),
                order("o", 30),
                plan(gap("b", 50)),
                refused("invalid", book("x", "o", "b", rank=10)),
            ),
            *(
                book("cheap", "o", "b", rank=1),
                look,
                book("firm", "o", "b"),
                look,
                op("cancel", id="firm"),
                look,
            ),
        )
        self.assertEqual([answer["on"] for answer in answers], [True, False, True])
