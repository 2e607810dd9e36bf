from support import ElectionCase


class Doubts(ElectionCase):
    def test_one_paper_decides_the_second_seat(self):
        """R6.1, R6.5, R6.6, R6.8, R6.9: before and after the ruling."""
        _, doubts, open_race, wrong, ruled, settled = self.in_harbour(
            f"amend harbour {self.scan(hall={8: 'cy | bob'})}",
            "doubts harbour",
            "outcomes harbour",
            "rule harbour hall 8 3",
            "rule harbour hall 8 2",
            "outcomes harbour",
        )
        self.assert_has(doubts["doubts"][0], box="hall", serial=8, readings=[["cy"], ["bob"]])
        self.assert_has(open_race, ways=2, outcomes=[["ann", "bob"], ["ann", "cy"]], sure=["ann"])
        self.assert_has(wrong, error="unknown")
        self.assert_has(ruled, revision=3)
        self.assert_has(settled, ways=1, outcomes=[["ann", "bob"]])
