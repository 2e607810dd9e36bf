from support import start

from testkit import BenchCase


class Resolving(BenchCase):
    def test_resolve_and_impact(self):
        """R2.1, R2.2, R2.7, R2.8: an application and its library."""
        root = start(self.bench)
        root.publish("log/1.0.0", "log/2.0.0")
        root.publish("app/1.0.0", log="^1.0.0")
        solved = root.expect(200, "POST", "/resolve", {"requires": {"app": "*"}})
        self.assertEqual(solved["picks"], {"app": "1.0.0", "log": "1.0.0"})
        self.assertEqual(solved["install"], [["log"], ["app"]])
        self.assertIsNone(root.picks(app="*", log="^2.0.0"))
        self.assertEqual(root.stranded("log/1.0.0"), ["app/1.0.0"])
