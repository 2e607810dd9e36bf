from support import BO, CY, NEVER, TAKE_AND_HANG_UP, Relay, choir, mail

from testkit import BenchCase


class Sending(BenchCase):
    def test_sent_and_failed(self):
        """R3.1, R3.2, R3.4: FLUSH offers each copy."""
        listd, relay = choir(self.bench), Relay(self.bench)
        relay.plans[CY] = [NEVER]
        listd.post(mail("a"))
        self.assertEqual(listd.states(1), ["queued"])
        listd.do("FLUSH")
        self.assertEqual(listd.states(1) + listd.states(1, reader=CY), ["sent", "failed"])

    def test_lost_answer(self):
        """R3.6: the relay is asked before anything is sent again."""
        listd, relay = choir(self.bench), Relay(self.bench)
        relay.plans[BO] = [TAKE_AND_HANG_UP]
        listd.post(mail("a"))
        listd.do("FLUSH", "FLUSH")
        self.assertEqual((listd.states(1), relay.subjects()), (["sent"], ["a"]))
