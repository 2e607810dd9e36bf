from support import START, Site

from testkit import BenchCase


class OldReleases(BenchCase):
    def test_a_squash_and_an_old_app(self):
        """R5.4, R5.5, R5.7: the squash runs, and the next script has to wait."""
        site = Site(self.bench).simple(1, 2)
        site.script(3, "CREATE TABLE t3 (x);", head="-- @squashes 1 2\n")
        site.script(4, "DROP TABLE t3;", head="-- @needs 2.0\n")
        site.sql(f"CREATE TABLE app_instances AS SELECT 'web-1' name, '1.4' release, {START} seen")
        site.run("up", "old_apps", version=4, applied=[3], names=["web-1"])
        self.assertEqual(site.tables(), ["t3"])
