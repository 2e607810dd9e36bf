from testkit import BenchCase


class Counting(BenchCase):
    def test_a_word_is_counted(self):
        """R1.1"""
        self.assertEqual(self.bench.run(stdin="very very good").json(), {"very": 2, "good": 1})
