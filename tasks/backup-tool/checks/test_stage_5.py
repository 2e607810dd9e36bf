from support import Dump, contents, errors

from testkit import BenchCase


class Pipes(BenchCase):
    def test_a_dump_is_drained(self):
        """R5.1: from a pipe into a snapshot."""
        dump = Dump(self.bench, "db")
        dump.send(b"select 1;\n")
        self.assertEqual(dump.end()["snapshot"], "db@1")
        self.assertEqual(errors(self.bench, "restore db@1 back", "drain db x nowhere"), [None, "no-pipe"])
        self.assertEqual(contents(self.bench, "back"), {"dump.sql": b"select 1;\n"})
