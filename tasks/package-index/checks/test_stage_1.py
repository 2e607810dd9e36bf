from support import start, upload

from testkit import BenchCase


class Releases(BenchCase):
    def test_publish_fetch_and_yank(self):
        """R1.7, R1.9, R1.10, R1.11: the life of a release."""
        root = start(self.bench)
        root.publish("log/1.9.0", "log/1.10.0", core="^2.1.0")
        self.assertEqual(root.get("/packages/log/1.9.0")["requires"], {"core": "^2.1.0"})
        self.assertEqual(root.send("GET", "/packages/log/1.9.0/archive").body, b"code")
        self.assertEqual(root.yank("log/1.10.0")["yanked"], "broken")
        self.assertEqual(root.get("/packages/log")["latest"], "1.9.0")
        root.restore("log/1.10.0")
        self.assertEqual(root.get("/packages/log")["versions"], ["1.9.0", "1.10.0"])

    def test_refusals(self):
        """R1.2, R1.8: writes need the token, and a release never changes."""
        root = start(self.bench)
        self.assertEqual(root.anonymous().attempt("log/1.0.0"), 401)
        root.publish("log/1.0.0")
        self.assertEqual(root.status("PUT", "/packages/log/1.0.0", upload(content=b"other")), 409)
