from support import ElectionCase


class Count(ElectionCase):
    def test_the_example(self):
        """R2.2, R2.7, R2.10, R2.12, R2.13: the count in the note, a share and a trace."""
        count, share, trace, missing = self.in_harbour(
            "count harbour", "share harbour hall", "trace harbour hall 3", "trace harbour hall 11"
        )
        self.assert_has(count, valid=9, invalid=1, quota=400000, elected=["ann", "cy"])
        second = {"tallies": {"bob": 166666, "cy": 299999}, "exhausted": 33333}
        self.assert_has(count["rounds"][1], **second, kept=400000, lost=2, action="exclude", candidate="bob")
        self.assert_has(share["rounds"][1], **second)
        self.assert_has(trace["rounds"][1], holder="cy", value=33333)
        self.assert_has(missing, error="unknown")
