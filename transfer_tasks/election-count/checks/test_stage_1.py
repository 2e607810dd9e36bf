from support import ElectionCase


class Boxes(ElectionCase):
    def test_papers_go_in_and_come_out(self):
        """R1.5, R1.6, R1.16, R1.18, R1.19: a box is loaded and read."""
        boxes, page = self.in_harbour("boxes harbour", "papers harbour hall --after 5 --limit 2")
        self.assert_has(boxes, boxes={"hall": 10})
        self.assert_has(page, more=True)
        self.assertEqual([(p["serial"], p["ranking"]) for p in page["papers"]], [(6, ["ann"]), (7, ["bob"])])

    def test_a_bad_file_is_refused_with_its_line(self):
        """R1.1, R1.12, R1.15: a stranger's name."""
        self.in_harbour()
        result = self.bench.run("load", "harbour", self.scan(pier=["ann", "zoe"]))
        self.assertEqual(result.code, 1)
        self.assert_has(result.json(), error="malformed", line=3)
