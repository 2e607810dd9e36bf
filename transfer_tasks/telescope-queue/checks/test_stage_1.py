from support import Queue, wish

from testkit import BenchCase


class Promises(BenchCase):
    def test_an_earlier_request_moves_to_let_a_later_one_in(self):
        """R1.7, R1.11, R1.13, R1.18"""
        queue = Queue(self.bench)
        queue.book(wish("loose", 1, (1, 3)))
        queue.book(wish("tight", 1, (1, 2)))
        self.assertEqual(queue.offer(wish("third", 1, (1, 3))), "full")
        self.assertEqual(queue.plan(), [(1, "cam", "tight"), (2, "cam", "loose")])

    def test_a_request_runs_short_and_is_cancelled(self):
        """R1.6, R1.15, R1.17"""
        queue = Queue(self.bench)
        queue.book(wish("m31", 3, (0, 3)))
        queue.go(1)
        queue.restart()
        self.assertEqual(queue.show("m31", "state count short"), ("queued", 3, 1))
        queue.do("cancel", id="m31")
        self.assertEqual(queue.show("m31"), "cancelled")
