from support import HANG_UP, Api, Proxy, reply

from testkit import BenchCase


class Metering(BenchCase):
    def test_settled_and_in_doubt(self):
        """R4.1, R4.2, R4.6, R4.7: one call costs 3, and the other never happened."""
        Api(self.bench, reply(units=3), HANG_UP)
        proxy = Proxy(self.bench).plan()
        self.assertEqual(
            [proxy.call(method="POST", units=units) for units in (10, 10, "many")], [200, 502, 400]
        )
        self.assertEqual(proxy.used(), 13)
        self.assertEqual((proxy.own("POST", "reconcile")["settled"], proxy.used()), (1, 3))
