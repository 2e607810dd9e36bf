from support import ALTOS, choir, mail

from testkit import BenchCase


class Threads(BenchCase):
    def test_repeat_and_reply(self):
        """R2.2, R2.7, R2.10: a repeat keeps its number, and a reply finds its parent."""
        listd = choir(self.bench)
        self.assertEqual([listd.post(mail("a")), listd.post(mail("a"))], [1, 1])
        listd.post(mail("b", "In-Reply-To: <a>"))
        self.assertEqual([(e["post"], e["depth"]) for e in listd.get(f"THREAD {ALTOS} 2")], [(1, 0), (2, 1)])
        self.assertEqual(listd.code(f"THREAD {ALTOS} 3"), 550)
