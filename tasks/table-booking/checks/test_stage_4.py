from support import declined, expect, open_venue

from testkit import BenchCase


class MovingTables(BenchCase):
    def test_a_couple_moves_for_a_join(self):
        """R4.1, R4.2, R4.3, R4.4: two tables are pushed together."""
        app = open_venue(self.bench.serve(), tables="a:1-2 b:1-3 c:1-4")
        expect(app.set_joins(("ab", 5, 6)), 200)
        couple = app.book("19:00")
        self.assertEqual(app.book("19:00", 5)["tables"], ["a", "b"])
        app.look(couple, tables=["c"])
        declined(app.ask_for("21:00", 4, table="a"), "no_table")
