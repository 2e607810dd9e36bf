from support import entry, start

from testkit import BenchCase


class Retries(BenchCase):
    def test_a_repeated_bundle(self):
        """R4.1, R4.2, R4.9, R4.10: the repeat gets the first answer."""
        root = start(self.bench)
        bundle = {"releases": [entry("a/1.0.0"), entry("b/1.0.0")]}
        for _ in range(2):
            self.assertEqual(root.expect(201, "POST", "/bundles", bundle, key="job-7")["added"], 2)
        root.expect(422, "POST", "/bundles", {"releases": [entry("c/1.0.0")]}, key="job-7")
