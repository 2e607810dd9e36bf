from support import Queue, wish

from testkit import BenchCase


class Nights(BenchCase):
    def test_two_a_night_in_tokyo(self):
        """R5.1, R5.2, R5.4, R5.8"""
        queue = Queue(self.bench, options=("--zone", "Asia/Tokyo"))
        self.assertEqual(queue.do("night", at="2030-01-08T02:00:00Z")["from"], "2030-01-07T03:00:00Z")
        evenings = {"first": "2030-01-07", "last": "2030-01-09", "from": "22:00", "to": "02:00"}
        self.assertEqual(queue.offer(wish("mira", 7, evenings=evenings, nightly=2)), "full")
        queue.book(wish("mira", 6, evenings=evenings, nightly=2))
