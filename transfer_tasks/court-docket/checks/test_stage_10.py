import random

from support import OfficeCase, deadline, entry, refused, seal


class MassAction(OfficeCase):
    def test_each_lawyer_is_told_a_day_of_their_own(self):
        """R10.1, R10.6: as the judge changes her mind about who reads what."""
        dice, weeks = random.Random(1), ["07", "14", "21"]
        papers = [entry(f"p{week}", f"2030-01-{week}") for week in weeks]
        office = self.open(*papers, deadline("trial", 1, *(f"p{week}" for week in weeks)))
        for _ in range(4):
            readers = {week: dice.sample(["ada", "bob", "eve"], 2) for week in weeks}
            office.enter(*(seal(f"o{week}", f"p{week}", readers=readers[week]) for week in weeks))
            who = dice.choice(readers["07"])
            latest = max(int(week) for week in weeks if who in readers[week])
            self.assertEqual(office.day("trial", who), f"2030-01-{latest + 1:02}")
        self.assertEqual(refused(office.get("/items/cv:p07", None)), (404, "unknown"))
