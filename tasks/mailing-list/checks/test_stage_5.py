from support import ALTOS, BO, Relay, choir, mail, report

from testkit import BenchCase


class Bounces(BenchCase):
    def test_strike_and_pardon(self):
        """R5.1, R5.3, R5.4, R5.6: a bounce is a strike until it is pardoned."""
        listd, relay = choir(self.bench), Relay(self.bench)
        listd.post(mail("a"))
        listd.do("FLUSH")
        self.assertEqual(listd.hand_in(report(), relay.to(BO)[0].sender)[0], 250)
        self.assertEqual((listd.states(1), listd.member(BO)["strikes"]), (["bounced"], 1))
        listd.do(f"PARDON {ALTOS} {BO}")
        self.assertEqual(listd.member(BO)["strikes"], 0)
        self.assertEqual(listd.code(f"PARDON {ALTOS} stranger@example.org"), 550)
