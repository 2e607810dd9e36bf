from support import Script

from testkit import BenchCase


class Notebook(BenchCase):
    def test_the_life_of_a_note(self):
        """R1.4, R1.5, R1.6, R1.7, R1.8, R1.10: added, changed and deleted."""
        with Script(self.bench, "ann") as s:
            s("ann add Saxifraga 'Six rosettes.'", id="ann-1")
            s("ann edit ann-1 body 'Seven rosettes.'")
            s("ann tag ann-1 tarn")
            s("ann show ann-1", title="Saxifraga", body="Seven rosettes.", tags=["tarn"])
            s("ann untag ann-1 tarn")
            s("ann list", ids=["ann-1"])
            s("ann delete ann-1")
            s("ann show ann-1", error="no-note")

    def test_a_refusal_on_the_command_line(self):
        """R1.1, R1.3: there is no such notebook."""
        result = self.bench.run("north", "list")
        self.assertEqual((result.code, result.json()["error"]), (1, "no-book"))
