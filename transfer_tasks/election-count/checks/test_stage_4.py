from support import ElectionCase, box_text


class Inbox(ElectionCase):
    def test_one_good_file_and_one_bad(self):
        """R4.1, R4.2, R4.3, R4.4: each goes to its tray."""
        self.in_harbour()
        self.bench.write("data/inbox/harbour/a.box", "box pier\n")
        self.bench.write("data/inbox/harbour/b.box", box_text("pier", ["cy"]))
        taken, boxes = self.batch("intake", "boxes harbour")
        self.assertEqual([file["outcome"] for file in taken["files"]], ["malformed", "done"])
        self.assert_has(boxes, boxes={"hall": 10, "pier": 1})
        self.assertTrue((self.bench.data / "bad/harbour/a.box").exists())
        self.assertTrue((self.bench.data / "done/harbour/b.box").exists())
