from support import ALTOS, ANN, BO, choir, mail

from testkit import BenchCase


class Posts(BenchCase):
    def test_roster(self):
        """R1.1, R1.3: members come and go."""
        listd = choir(self.bench)
        listd.do(f"LEAVE {ALTOS} cy@example.org")
        self.assertEqual([entry["address"] for entry in listd.get(f"ROSTER {ALTOS}")], [ANN, BO])
        self.assertEqual(listd.code("ROSTER nobody@choir.example"), 550)

    def test_post(self):
        """R1.6, R1.8, R1.9, R1.11: a post is shown, and a malformed one refused."""
        listd = choir(self.bench)
        self.assertEqual(listd.post(mail("Thursday", author=f"Ann Lee <{ANN}>")), 1)
        shown = listd.get(f"SHOW {ALTOS} 1")
        self.assertEqual((shown["from"], shown["subject"]), (ANN, "Thursday"))
        self.assertEqual(listd.hand_in(mail("Friday", "no colon here"))[0], 554)
