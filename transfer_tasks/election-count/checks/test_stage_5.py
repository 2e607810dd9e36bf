from support import ElectionCase


class Recounts(ElectionCase):
    def test_the_declared_count_stays_as_it_was(self):
        """R5.1, R5.2, R5.8, R5.9, R5.12: two papers are corrected after the night."""
        declared, amended, then, now, compared, early = self.in_harbour(
            "declare harbour night",
            f"amend harbour {self.scan(hall={8: 'bob', 10: '!'})}",
            "count harbour --at night",
            "count harbour",
            "compare harbour night 2",
            "count harbour --at 3",
        )
        self.assert_has(declared, revision=1, elected=["ann", "cy"])
        self.assert_has(amended, papers=2, revision=2)
        self.assert_has(then, revision=1, invalid=1, elected=["ann", "cy"])
        self.assert_has(now, revision=2, invalid=0, elected=["ann", "bob"])
        self.assert_has(compared, boxes={"hall": 2})
        self.assert_has(early, error="unknown")

    def test_a_candidate_leaves_and_returns(self):
        """R5.4, R5.11: each makes a revision."""
        _, status, back = self.in_harbour("withdraw harbour cy", "status harbour", "reinstate harbour cy")
        self.assert_has(status, revision=2, withdrawn=["cy"], declared={})
        self.assert_has(back, revision=3)
