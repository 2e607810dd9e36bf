from support import start

from testkit import BenchCase


class History(BenchCase):
    def test_serials_and_privacy(self):
        """R5.2, R5.3, R5.4, R5.6, R5.7: the past can be read, and a private package cannot."""
        root = start(self.bench)
        root.publish("a/1.0.0", "a/2.0.0")
        self.assertEqual(root.changes("?after=1"), (["2 publish a/2.0.0"], 2))
        self.assertEqual([p["latest"] for p in root.get("/packages?at=1")["packages"]], ["1.0.0"])
        root.expect(200, "PUT", "/privacy/a", {"private": True})
        root.anonymous().expect(404, "GET", "/packages/a")
