from support import OfficeCase, entry, refused


class Docket(OfficeCase):
    def test_a_late_paper_takes_its_place(self):
        """R1.7, R1.11, R1.13, R1.15, R1.16: entries are numbered by when they were filed."""
        office = self.open(entry("order", "2030-01-04"))
        office.enter(entry("ada.motion", "2030-01-03T10:00:00-06:00"), who="ada")
        self.assertEqual(office.item("ada.motion")["filed"], "2030-01-03T16:00:00Z")
        first = office.read("/cases/cv/docket", None, limit=1)
        second = office.read("/cases/cv/docket", None, limit=1, cursor=first["next"])
        self.assertEqual([(e["no"], e["id"]) for e in second["entries"]], [(2, "cv:order")])
        self.assertEqual(office.read("/cases")["cases"], ["cv"])
        self.assertEqual(refused(office.send(entry("bob.motion"), who="bob")), (403, "forbidden"))
