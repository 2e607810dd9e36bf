from support import SiteCase, gate, join


class Kills(SiteCase):
    def test_killed_in_a_command(self):
        """R3.4: the next build finishes the job."""
        self.site.define({"slow": join("src", "end", gate("slow"))})
        doomed = self.bench.start("build")
        self.site.await_log(doomed, "slow")
        doomed.kill()
        self.site.open("slow")
        self.site.build(slow="ran")
