from support import CurtRegistry, landing, open_books

from testkit import BenchCase


class Registry(BenchCase):
    def test_a_catch_is_reported_once_though_its_answer_is_lost(self):
        """R5.1, R5.4, R5.6, R5.7, R5.8: the registry takes the line and hangs up."""
        open_books(self.bench).file(landing("ann", 5, 30))
        self.assertEqual(self.bench.run("report").code, 3)
        taken = CurtRegistry(self.bench).taken
        self.assertIn(self.bench.run("report").code, (0, 3))
        self.assertEqual(self.bench.run("report").code, 0)
        self.assertEqual(
            [(line["kind"], line["holder"], line["kg"]) for line in taken], [("catch", "ann", 30)]
        )
