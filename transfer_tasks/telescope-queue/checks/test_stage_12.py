from support import Queue, wish

from testkit import BenchCase


class Certainties(BenchCase):
    def test_two_can_swap_and_one_cannot_move(self):
        """R12.1, R12.2, R12.3"""
        queue = Queue(self.bench)
        queue.book(wish("a", 1, (0, 2)), wish("b", 1, (0, 2)), wish("c", 1, (0, 3)), wish("d", 1, (0, 9)))
        self.assertEqual(queue.pinned(), [("c", 2)])
        self.assertEqual(queue.needed(), [("cam", 0), ("cam", 1), ("cam", 2)])
        self.assertEqual(queue.verdict("needed", token=None), "denied")
