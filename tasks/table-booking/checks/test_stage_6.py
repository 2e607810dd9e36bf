from support import HEADING, open_venue

from testkit import BenchCase


class OldDiary(BenchCase):
    def test_upload_twice(self):
        """R6.1, R6.4, R6.5: one row fits and one does not."""
        app = open_venue(self.bench.serve())
        diary = HEADING + "K1,11/01/2030,19:00,2,Ada,ok\nK2,11/01/2030,19:30,2,Bo,ok\n"
        results = app.upload(diary)
        self.assertEqual((results["K1"]["outcome"], results["K2"]["reason"]), ("booked", "full"))
        self.assertEqual(app.upload(diary)["K1"]["outcome"], "unchanged")
