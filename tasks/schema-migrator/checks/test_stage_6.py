from support import OLD_TABLE, Site

from testkit import BenchCase


class OldTool(BenchCase):
    def test_adopt(self):
        """R6.2, R6.5: the old tool has applied the first script."""
        site = Site(self.bench).simple(1, 2)
        site.sql(OLD_TABLE)
        site.sql("INSERT INTO dbversion_log VALUES (1, '001_a.sql', 'up', 1, '2021-03-04 05:06:07')")
        site.run("up", "not_adopted")
        site.run("adopt", adopted=[1], dropped=[])
