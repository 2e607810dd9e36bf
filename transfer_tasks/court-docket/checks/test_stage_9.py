from support import OfficeCase, case, deadline, entry, refused, seal


class Related(OfficeCase):
    def test_a_seal_runs_out_with_the_time_to_appeal(self):
        """R9.1, R9.7, R9.10: the clock alone opens it."""
        office = self.open(case("ap"), entry("judgment"), deadline("ap:notice", 30, "judgment"))
        office.enter(entry("informer"), seal("order", "informer", until="ap:notice"))
        self.assertEqual(refused(office.get("/items/cv:informer", None)), (404, "unknown"))
        self.bench.clock.set("2030-02-08T09:00:00Z")
        self.assertEqual(office.item("informer", None)["id"], "cv:informer")
