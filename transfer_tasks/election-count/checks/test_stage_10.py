from support import ElectionCase


class Shredding(ElectionCase):
    def test_only_the_declared_and_the_newest_stay(self):
        """R10.1, R10.2, R10.3: revision 2 goes."""
        *_, shredded, gone, night = self.in_harbour(
            "declare harbour night",
            f"amend harbour {self.scan(hall={8: 'bob'})}",
            f"amend harbour {self.scan(hall={9: 'bob'})}",
            "shred harbour",
            "count harbour --at 2",
            "count harbour --at night",
        )
        self.assert_has(shredded, revision=3, kept=[1, 3])
        self.assert_has(gone, error="gone")
        self.assert_has(night, elected=["ann", "cy"])
