from support import Api, Proxy

from testkit import BenchCase


class Sharing(BenchCase):
    def test_a_team_on_another_proxy(self):
        """R3.1, R3.4, R3.5, R3.7: a team uses up its company's minute."""
        Api(self.bench)
        one, two = Proxy(self.bench), Proxy(self.bench)
        one.plan("acme", minute=1, inflight=5).plan("maps", parent="acme")
        self.assertEqual([two.call("maps"), one.call("acme")], [200, (429, 60)])
        self.assertEqual(one.used("inflight"), 0)
