from support import ALTOS, BO, Relay, choir, digest_posts, mail

from testkit import BenchCase


class Digests(BenchCase):
    def test_digest(self):
        """R4.1, R4.2, R4.4: two posts travel as one mail."""
        listd, relay = choir(self.bench), Relay(self.bench)
        listd.do(f"MODE {ALTOS} {BO} digest")
        self.assertEqual(listd.code(f"MODE {ALTOS} {BO} weekly"), 501)
        listd.post(mail("a"))
        listd.post(mail("b"))
        self.assertEqual(listd.get(f"CUT {ALTOS} week-1")["digests"], 1)
        listd.do("FLUSH")
        self.assertEqual([digest_posts(offer.message) for offer in relay.to(BO)], [[mail("a"), mail("b")]])
