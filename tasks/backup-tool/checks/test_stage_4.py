from support import attempt, fill, names

from testkit import BenchCase


class Retention(BenchCase):
    def test_pin_thin_forget_and_prune(self):
        """R4.1, R4.2, R4.4, R4.5: a pin holds until it is taken out."""
        fill(self.bench, "a", {"x": b"1"})
        commands = ["pin s@1", "thin s 1 0", "forget s@1", "unpin s@1", "forget s@1", "prune", "list"]
        *_, thinned, held, _, _, pruned, listing = attempt(self.bench, *["save s a"] * 3, *commands)
        self.assertEqual((thinned["forgotten"], held["error"]), (["s@2"], "pinned"))
        self.assertNotIn("error", pruned)
        self.assertEqual(names(listing), ["s@3"])
