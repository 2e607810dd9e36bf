from support import SiteCase


class Makefiles(SiteCase):
    def test_convert_and_build(self):
        """R6.1, R6.3, R6.4: one rule."""
        self.site.convert("FROM = src\ncopy: $(FROM)\n\tcp $< $@\n")
        self.site.build(copy="ran")
        self.assertEqual(self.site["copy"], "A")
