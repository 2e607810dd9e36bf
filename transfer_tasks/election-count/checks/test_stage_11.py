from support import ElectionCase


class Areas(ElectionCase):
    def test_a_street_of_one_mind_goes_in_with_its_neighbour(self):
        """R11.2, R11.3, R11.4, R11.6: everybody in `dock` voted for Ann."""
        scan = self.scan(dock=["ann", "ann"], lane=["bob", "cy"], pier=["bob", "ann"])
        *_, divided, too_few, wrong = self.batch(
            "contest mayor 1 ann bob cy",
            f"load mayor {scan}",
            "areas mayor 2 60",
            "areas mayor 7 60",
            "areas mayor 2 49",
        )
        found = [(area["first"], area["last"], area["valid"]) for area in divided["areas"]]
        self.assertEqual(found, [("dock", "lane", 4), ("pier", "pier", 2)])
        self.assert_has(too_few, areas=None)
        self.assert_has(wrong, error="usage")
