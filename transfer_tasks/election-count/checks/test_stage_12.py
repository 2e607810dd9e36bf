from support import ElectionCase


class Striking(ElectionCase):
    def test_an_amendment_is_struck_and_a_later_one_stays(self):
        """R12.1, R12.2, R12.5: revision 2 added a paper to `dock`, and revision 3 one to `pier`."""
        *_, struck, without, status, refused, back, whole = self.in_harbour(
            f"amend harbour {self.scan(dock=['bob'])}",
            f"amend harbour {self.scan(pier=['cy'])}",
            "strike harbour 2",
            "boxes harbour",
            "status harbour",
            "strike harbour 4",
            "unstrike harbour 2",
            "boxes harbour",
        )
        self.assert_has(struck, revision=4)
        self.assert_has(without, boxes={"hall": 10, "pier": 1})
        self.assert_has(status, struck=[2])
        self.assert_has(refused, error="conflict")
        self.assert_has(back, revision=5)
        self.assert_has(whole, boxes={"dock": 1, "hall": 10, "pier": 1})
