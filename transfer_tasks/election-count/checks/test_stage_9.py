from support import ElectionCase


class Petitions(ElectionCase):
    def test_findings_wait_for_the_judge(self):
        """R9.1, R9.3, R9.4, R9.5, R9.6: one petition is upheld and one dismissed."""
        *_, court, official, upheld, after, dismissed, closed = self.in_harbour(
            "petition harbour smith",
            "petition harbour jones",
            f"amend harbour {self.scan(hall={8: 'bob'})} --in smith",
            "count harbour --in smith",
            "count harbour",
            "uphold harbour smith",
            "count harbour",
            "dismiss harbour jones",
            "count harbour --in jones",
        )
        self.assert_has(court, revision=1, elected=["ann", "bob"])
        self.assert_has(official, revision=1, elected=["ann", "cy"])
        self.assert_has(upheld, revision=2)
        self.assert_has(after, elected=["ann", "bob"])
        self.assert_has(dismissed, revision=2)
        self.assert_has(closed, error="unknown")
