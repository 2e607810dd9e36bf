from support import start

from testkit import BenchCase


class OldRegistry(BenchCase):
    def test_import(self):
        """R6.1, R6.3, R6.4, R6.7: one good line and one bad."""
        root = start(self.bench)
        log = "2021-03-04T09:15:00+00:00\tpush\tCore_Lib\tv1.2\tY29yZQ==\tjson 2.x\n2021-03-0\n"
        outcome = root.expect(200, "POST", "/imports", log)
        self.assertEqual((outcome["added"], outcome["skipped"]), (1, [2]))
        self.assertEqual(root.get("/packages/core-lib/1.2.0")["requires"], {"json": ">=2.0.0 <3.0.0"})
