import random

from support import RiverCase, answered, dates, objects, point, reading, right

RIVER = [
    point("dam", "mill"),
    point("mill"),
    right("town", "mill", 1881, 1, volume=30),
    right("lake", "dam", 1890, 10, pond={"capacity": 150, "evaporation": 100}),
    right("ames", "mill", 1902, 2, backed_by={"pond": "lake", "loss": 20}),
]


class Ponds(RiverCase):
    def test_a_pond_fills_and_is_let_out(self):
        """R4.1, R4.2, R4.4, R4.5, R4.7, R4.8, R4.11, R4.13: a wet day and a dry one."""
        office = self.office
        office.enter(*RIVER, reading("dam", "06-01", 500), reading("dam", "06-02", 10))
        self.assertEqual(office.rights("06-02"), {"town": 6, "lake": 4, "ames": 0})
        lake = office.sheet("06-02")["rights"]["lake"]
        self.assertEqual(
            [lake[field] for field in ("used", "evaporated", "sent", "stored")], [154, 15, 60, 79]
        )
        totals = answered(office.get("/totals", {"from": "2030-06-01", "to": "2030-06-02"}))
        self.assertEqual(totals["holders"], {"town": 30, "lake": 154, "ames": 96})
        objects(office.get("/totals", {"from": "2030-06-02", "to": "2030-06-01"}), "invalid")

    def test_a_short_history_of_corrections(self):
        """R4.12: corrections between reads leave what a fresh book would have."""
        dice, days, entries = random.Random(4), dates("06-01", "06-12"), list(RIVER)
        self.office.enter(*entries)
        for revision in range(1, 11):
            entries.append(reading("dam", dice.choice(days), dice.randrange(200), revision=revision))
            self.office.enter(entries[-1])
            self.office.sheet(dice.choice(days))
        self.assert_like_a_fresh_book(entries, days)
