"""Works out one edition from what an author saw and what they want."""

import os

from handbook.markup import references
from handbook.merge import merge
from handbook.objections import Objection
from handbook.shelf import Delta, Edition, Page


def new_page(title: str, text: str, by: str) -> Page:
    return Page(os.urandom(12).hex(), title, text, by)


class Draft:
    def __init__(self, base: Edition, now: Edition, by: str) -> None:
        self.delta = Delta()
        self._base, self._now, self._by = base, now, by

    def identity(self, title: str) -> object:
        """Equal for two titles that name one page."""
        return self._base.lookup(title) or title.casefold()

    def _follow(self, title: str) -> tuple[Page, Page]:
        """The page as the author saw it, and as it is."""
        seen = self._base.lookup(title)
        if seen is None:
            raise Objection("no_page")
        current = self._now.page(seen.id)
        if current is None:
            raise Objection("deleted")
        return seen, current

    def _put(self, page: Page) -> Page:
        self.delta.pages.append(page._replace(by=self._by))
        return page

    def save(self, title: str, text: str) -> Page:
        if self._base.lookup(title) is None:
            if self._now.lookup(title):
                raise Objection("exists")
            created = self._put(new_page(title, text, self._by))
            self.delta.leads[title.casefold()] = created.id
            return created
        seen, current = self._follow(title)
        merged = merge(seen.text, current.text, text)
        if merged is None:
            raise Objection("conflict", text=current.text, edition=self._now.number)
        return current if merged == current.text else self._put(current._replace(text=merged))

    def delete(self, title: str) -> None:
        seen, current = self._follow(title)
        if seen.text != current.text:
            raise Objection("conflict")
        self._put(current._replace(text="", deleted=True))

    def rename(self, title: str, to: str) -> None:
        seen, current = self._follow(title)
        if seen.title != current.title:
            raise Objection("conflict")
        holder = self._now.lookup(to)
        if holder and holder != current and holder.title.casefold() == to.casefold():
            raise Objection("exists")
        if to == current.title:
            return
        self.delta.leads[to.casefold()] = current.id
        for page in self._now.pages():
            text = page.text
            for found in reversed(list(references(text))):
                if self._now.lookup(found.target) == current:
                    text = text[: found.start] + found.aimed_at(to) + text[found.end :]
            if page == current:
                self._put(page._replace(title=to, text=text))
            elif text != page.text:
                self._put(page._replace(text=text))
