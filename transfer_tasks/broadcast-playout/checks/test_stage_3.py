import random

from support import DAY, Site, book, caps, gap, listing, op, order, plan, refused, room, station, timeline

from testkit import BenchCase


class Adverts(BenchCase):
    def test_booking_up_to_the_cap(self):
        """R3.2, R3.3, R3.4, R3.7, R3.9, R3.10, R3.13, R3.14"""
        left, shown, peak = Site(self.bench).ask(
            *(station(), caps((200, 50)), order("soap", 30), plan(gap("b", 100)), book("s1", "soap", "b")),
            *(refused("capped", book("s2", "soap", "b")), room("b")),
            *(op("cancel", id="s1"), book("s3", "soap", "b"), listing(), op("busiest", day=DAY, window=200)),
        )
        self.assertEqual((left["frames"], peak["frames"]), (20, 30))
        self.assertEqual(timeline(shown), [("s3", 0, 30), ("b", 30, 70)])

    def test_random_bookings_keep_the_cap(self):
        """R3.10: frame by frame."""
        dice = random.Random(3)
        *_, shown = Site(self.bench).answers(
            *(station(), caps((70, 25)), plan(*(gap(f"b{n}", 30) for n in range(8)))),
            *(order(f"o{frames}", frames) for frames in range(1, 12)),
            *(book(f"s{n}", f"o{dice.randint(1, 11)}", f"b{dice.randrange(8)}") for n in range(60)),
            listing(),
        )
        sold = [id[0] == "s" for id, _, frames in timeline(shown) for _ in range(frames)]
        self.assertEqual(max(sum(sold[start : start + 70]) for start in range(240)), 25)
