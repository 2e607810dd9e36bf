from support import SiteCase, join, step


class Lists(SiteCase):
    def test_a_listed_output(self):
        """R5.1, R5.2: its step is built first."""
        self.site.define({"one": join("src", "mid"), "two": step("cp mid end", out="end", lists=["names"])})
        self.site.save(names="mid\n")
        self.site.build("two", one="ran", two="ran")
