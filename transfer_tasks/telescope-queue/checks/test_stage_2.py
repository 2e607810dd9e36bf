from support import Queue, wish

from testkit import BenchCase


class Changes(BenchCase):
    def test_a_closure_falls_on_the_junior(self):
        """R2.1, R2.3, R2.5, R2.7, R2.9, R2.10"""
        queue = Queue(self.bench)
        queue.book(wish("old", 2, (0, 4)), wish("new", 2, (0, 4)))
        queue.close("fan", 0, 1)
        self.assertEqual(queue.shorts(), {"new": 1})
        queue.do("reopen", id="fan")
        self.assertEqual(queue.probe(wish("more", 2, (3, 5))), (1, ["new", "old"]))
        self.assertEqual(queue.verdict("amend", request=wish("new", 3, (0, 4))), "full")
        queue.do("amend", request=wish("new", 3, (0, 5)))
