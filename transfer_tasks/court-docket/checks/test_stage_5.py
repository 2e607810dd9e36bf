from support import OfficeCase, deadline, entry, refused, seal


class Seals(OfficeCase):
    def test_the_public_counts_without_a_sealed_paper(self):
        """R5.3, R5.6, R5.8, R5.9: two callers are told two days."""
        office = self.open(
            entry("first"), entry("second", "2030-01-09"), deadline("due", 7, "first", "second")
        )
        office.enter(seal("order", "second", readers=["judge"]))
        self.assertEqual((office.day("due", None), office.day("due", "judge")), ("2030-01-14", "2030-01-16"))
        self.assertEqual(office.read("/cases/cv/docket", None)["total"], 1)
        self.assertEqual(refused(office.get("/items/cv:second", None)), (404, "unknown"))
