from support import ask, parts, table

from testkit import BenchCase


class Plans(BenchCase):
    def test_a_plan(self):
        """R4.1, R4.2, R4.3, R4.5, R4.7: stock is used first."""
        setup = parts("DOOR PIN") + "use DOOR PIN 4; price PIN 0.5; stock PIN 2; lot PIN 5"
        plan, bad = ask(self.bench, setup, "plan DOOR:3", "plan DOOR:0")
        self.assertEqual(table([plan["parts"]["PIN"]], "gross", "taken", "order"), [("12", "2", "10")])
        self.assertEqual((plan["cents"], plan["charges"]["DOOR"], bad["error"]), (500, 500, "usage"))
