from support import OfficeCase, ics, refused


class Import(OfficeCase):
    def test_a_file_imported_twice(self):
        """R5.1, R5.5, R5.6, R5.12: created, then unchanged; and a broken file."""
        file = ics("UID:a|SUMMARY:Call|DTSTART;TZID=Asia/Tokyo:20300304T180000|DURATION:PT1H")
        self.assertEqual(self.office.imported(file)["a"]["result"], "created")
        self.assertEqual(self.office.imported(file)["a"]["result"], "unchanged")
        self.assertEqual(self.office.spans(), [("03-04T09:00", "03-04T10:00")])
        refused(self.office.upload(ics("UID:b|nonsense")), 400, "bad_file", line=4)
