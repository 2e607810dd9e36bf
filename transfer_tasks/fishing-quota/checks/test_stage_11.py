from support import CurtRegistry, landing, open_books

from testkit import BenchCase


class Backups(BenchCase):
    def test_a_catch_is_not_reported_again_by_an_old_copy(self):
        """R11.1, R11.2, R11.5: the copy was made before the catch was reported."""
        office, registry = open_books(self.bench), CurtRegistry(self.bench)
        office.file(landing("ann", 5, 30))
        copy = office.back_up()
        self.assertIn(self.bench.run("report").code, (0, 3))
        office.put_back(copy)
        self.assertEqual(self.bench.run("report").code, 0)
        self.assertEqual([line["kg"] for line in registry.taken], [30])
