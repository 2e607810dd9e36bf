from support import Site, item, passes, plan, refused, station

from testkit import BenchCase


class Repeats(BenchCase):
    def test_a_pass_for_two_and_a_single(self):
        """R10.1, R10.3, R10.4, R10.5"""
        films = plan(*(item(name, 100, media="FILM") for name in "abc"))
        (bought,) = Site(self.bench).ask(
            station(), films, refused("invalid", passes()), passes((10, 1, 1), (15, 2, 500))
        )
        self.assertEqual((bought["cents"], sorted(each["deal"] for each in bought["passes"])), (25, [0, 1]))
