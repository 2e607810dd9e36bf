from support import ask, parts

from testkit import BenchCase


class Recipes(BenchCase):
    def test_a_door(self):
        """R1.2, R1.6, R1.7, R1.8, R1.9, R1.10: one assembly, seen from all sides."""
        setup = parts("DOOR") + "part ROPE m; use DOOR ROPE 1.25; price ROPE 2.99"
        questions = "recipe DOOR", "explode DOOR qty=2", "where ROPE", "cost DOOR qty=2", "use ROPE DOOR 1"
        recipe, explode, where, cost, loop = ask(self.bench, setup, *questions)
        self.assertEqual(recipe["lines"], {"ROPE": "1.25"})
        self.assertEqual(explode["bought"], {"ROPE": "2.5"})
        self.assertEqual(where["used_in"], {"DOOR": "1.25"})
        self.assertEqual((cost["cents"], loop["error"]), (748, "cycle"))

    def test_a_refusal(self):
        """R1.1, R1.3: a refusal exits with 1."""
        result = self.bench.run("cost", "NOTHING")
        self.assertEqual((result.code, result.json()["error"]), (1, "unknown_part"))
