from support import Queue, at, wish

from testkit import BenchCase


class Holds(BenchCase):
    def test_a_replacement_takes_over_and_confirms(self):
        """R7.1, R7.5, R7.6, R7.7, R7.8"""
        queue = Queue(self.bench)
        first = queue.do("hold", request=wish("grb", 2, (0, 9)), seconds=60)["lease"]
        self.assertEqual(queue.do("renew", id="grb", lease=first, seconds=600)["until"], at(1))
        second = queue.do("takeover", id="grb")["lease"]
        self.assertEqual(queue.verdict("confirm", id="grb", lease=first), "stale")
        queue.do("confirm", id="grb", lease=second)
        self.assertEqual(queue.show("grb"), "queued")
