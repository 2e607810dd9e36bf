from support import Queue, wish

from testkit import BenchCase


class Telescopes(BenchCase):
    def test_two_instruments_share_the_light(self):
        """R10.1, R10.3, R10.4"""
        queue = Queue(self.bench, "cam spec")
        queue.book(wish("a", 3, (0, 4)), wish("b", 4, (0, 4), on="spec"))
        queue.mount("cam spec", "big", 2)
        self.assertEqual(queue.shorts(), {"b": 1})
        self.assertEqual(queue.offer(wish("c", 1, (2, 4))), "full")
