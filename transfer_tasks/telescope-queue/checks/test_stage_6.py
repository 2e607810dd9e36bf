from support import Queue, narrow, wish

from testkit import BenchCase


class Tokens(BenchCase):
    def test_a_student_has_a_budget_until_revoked(self):
        """R6.2, R6.3, R6.12, R6.14, R6.15, R6.16"""
        queue = Queue(self.bench)
        root = queue.do("programme", id="deep")["token"]
        student = narrow(root, "budget=3")
        queue.book(wish("a", 2, (0, 9)), token=student)
        self.assertEqual(queue.do("balance", token=student)["left"], 1)
        self.assertEqual(queue.offer(wish("b", 2, (0, 9)), token=student), "budget")
        queue.do("revoke", path="deep/budget=3", token=root)
        self.assertEqual(queue.verdict("balance", token=student), "denied")
        self.assertNotEqual(queue.do("rotate", id="deep")["token"], root)
