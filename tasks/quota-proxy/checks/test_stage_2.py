from support import Api, Proxy

from testkit import BenchCase


class Calendars(BenchCase):
    def test_a_month_in_nepal(self):
        """R2.1, R2.2, R2.4: periods end at the customer's midnight."""
        Api(self.bench)
        proxy = Proxy(self.bench).plan(month=1, zone="Asia/Kathmandu", billing_day=10)
        self.assertEqual([proxy.call(), proxy.call()[0]], [200, 429])
        self.assertEqual(proxy.usage()["month"]["resets"], "2030-01-09T18:15:00Z")
        self.assertEqual(proxy.days("2030-01-06", "2030-01-08"), [0, 1, 0])
