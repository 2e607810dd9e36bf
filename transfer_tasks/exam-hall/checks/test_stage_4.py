import random

from support import Centre, click, heard, sec, verdict

from testkit import BenchCase


class Uploads(BenchCase):
    def test_shuffled_uploads_agree(self):
        """R4.2, R4.3, R4.8, R4.9, R4.10, R4.13: six desks get one story in six orders."""
        centre = Centre(self.bench)
        centre.equip(*"uvwxyz")
        for desk in "uvwxyz":
            centre.seat(desk)
            events = [click(5, desk, "A"), heard(10, 70), click(20, desk, "B", boot=2)]
            events += [click(40, desk, "C", boot=2), heard(1, 10, boot=2)]
            for event in random.Random(desk).sample(events * 2, 10):
                centre.upload(event, desk=desk)
            self.assertEqual(centre.placed(40, 2, desk), sec(110))
            self.assertEqual(centre.see(desk, "answers"), {"q1": "B"})
        self.assertEqual(verdict(centre.as_desk("z", "events", {"events": events}, "guesswork")), "stranger")
