from support import Port, open_books, radio_call, refusal, slip

from testkit import BenchCase


class Ports(BenchCase):
    def test_a_call_brings_a_correction_to_head_office(self):
        """R6.2, R6.3, R6.5, R6.6, R6.8, R6.9: and the port learns of another ticket."""
        head, port = open_books(self.bench), Port(self.bench, "quay")
        head.weigh(slip("K-1", 120), slip("K-2", 7))
        port.weigh(slip("K-1", 90, issue=2))
        radio_call(port, head)
        for office in (head, port):
            self.assertEqual(office.tickets(), [slip("K-1", 90, issue=2), slip("K-2", 7)])
        self.assertEqual(head.balance("ann", 5), -97)
        self.assertEqual(refusal(port.send("/radio", {"message": 12})), "invalid")
