"""Questions about how the pages of one edition hang together."""

from collections import defaultdict
from collections.abc import Iterator

from handbook.markup import references
from handbook.objections import Objection
from handbook.shelf import Edition, Page

MOST_REPLACEMENTS = 10_000


def _arrows(wiki: Edition, includes_only: bool = False) -> Iterator[tuple[str, str]]:
    for page in wiki.pages():
        for found in references(page.text):
            if (found.includes or not includes_only) and (target := wiki.lookup(found.target)):
                yield page.title, target.title


def _reach(start: str, arrows: Iterator[tuple[str, str]]) -> set[str]:
    onward = defaultdict(set)
    for tail, head in arrows:
        onward[tail].add(head)
    reached, rim = set[str](), {start}
    while rim:
        reached |= rim
        rim = {head for tail in rim for head in onward[tail]} - reached
    return reached


def backlinks(wiki: Edition, page: Page) -> set[str]:
    return {tail for tail, head in _arrows(wiki) if head == page.title != tail}


def affects(wiki: Edition, page: Page) -> set[str]:
    return _reach(page.title, ((head, tail) for tail, head in _arrows(wiki, True))) - {page.title}


def wanted(wiki: Edition) -> set[str]:
    targets = {found.target.casefold() for page in wiki.pages() for found in references(page.text)}
    return {target for target in targets if wiki.lookup(target) is None}


def orphans(wiki: Edition) -> set[str]:
    home = wiki.lookup("Home")
    return {page.title for page in wiki.pages()} - (_reach(home.title, _arrows(wiki)) if home else set())


def rendered(wiki: Edition, root: Page) -> str:
    open_pages = {root.id}

    def pieces(page: Page) -> Iterator[str | Page]:
        done = 0
        for found in references(page.text):
            if found.includes and (inner := wiki.lookup(found.target)) and inner.id not in open_pages:
                yield page.text[done : found.start]
                yield inner
                done = found.end
        yield page.text[done:]

    stack, output, replacements = [(root.id, pieces(root))], [], 0
    while stack:
        piece = next(stack[-1][1], None)
        if piece is None:
            open_pages.remove(stack.pop()[0])
        elif isinstance(piece, str):
            output.append(piece)
        elif (replacements := replacements + 1) > MOST_REPLACEMENTS:
            raise Objection("too_big")
        else:
            open_pages.add(piece.id)
            stack.append((piece.id, pieces(piece)))
    return "".join(output)
