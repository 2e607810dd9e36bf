from support import Api, Proxy, reply

from testkit import BenchCase


class Limits(BenchCase):
    def test_a_call_goes_through(self):
        """R1.3, R1.4: for a known customer."""
        proxy, api = Proxy(self.bench).plan(), Api(self.bench, reply(201, body=b"Oslo"))
        response = proxy.request("POST", "/v1/batch?x=1", b"59.9", {"X-Customer": "acme"})
        self.assertEqual((response.status, response.body), (201, b"Oslo"))
        self.assertEqual((api.calls[0].target, api.bodies), ("/v1/batch?x=1", [b"59.9"]))
        self.assertEqual(proxy.call("stranger"), 401)

    def test_the_minute(self):
        """R1.2, R1.6, R1.8, R1.10: the third call has to wait."""
        Api(self.bench)
        proxy = Proxy(self.bench).plan(minute=2)
        self.assertEqual([proxy.call() for _ in range(3)], [200, 200, (429, 60)])
        self.assertEqual(proxy.used("day"), 2)
