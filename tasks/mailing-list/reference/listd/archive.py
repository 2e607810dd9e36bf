"""A list's posts, and the conversations that they form."""

from listd.ledger import Db, Refusal, existing
from listd.letters import Letter


def repeat_of(db: Db, name: str, letter: Letter) -> int | None:
    query = "SELECT number, author FROM posts WHERE list = ? AND identity = ?"
    for number, author in db.execute(query, (name, letter.identity)).fetchall():
        if author != letter.author:
            raise Refusal(553)
        return int(number)
    return None


def append(db: Db, name: str, letter: Letter) -> int:
    number: int = existing(db, "SELECT coalesce(max(number), 0) + 1 FROM posts WHERE list = ?", name)[0]
    described = (letter.identity, letter.author, letter.subject, letter.id, " ".join(letter.candidates))
    db.execute(
        "INSERT INTO posts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (name, number, *described, letter.sha256, letter.raw),
    )
    return number


def _root(parent_of: dict[int, int], number: int) -> int:
    while number in parent_of:
        number = parent_of[number]
    return number


def parents(db: Db, name: str) -> dict[int, int]:
    posts = db.execute(
        "SELECT number, id, candidates FROM posts WHERE list = ? ORDER BY 1", (name,)
    ).fetchall()
    number_of = {post["id"]: post["number"] for post in posts}
    parent_of: dict[int, int] = {}
    answered: set[int] = set()
    for number, _, candidates in posts:
        for candidate in filter(None, map(number_of.get, candidates.split(" "))):
            # This post has no parent yet, so if it is an ancestor at all it is the root.
            if candidate != number and not (number in answered and _root(parent_of, candidate) == number):
                parent_of[number] = candidate
                answered.add(candidate)
                break
    return parent_of


def show(db: Db, name: str, number: int) -> dict[str, object]:
    query = 'SELECT author AS "from", subject, sha256, id FROM posts WHERE list = ? AND number = ?'
    return dict(existing(db, query, name, number), parent=parents(db, name).get(number))


def thread(db: Db, name: str, number: int) -> list[dict[str, int]]:
    parent_of = parents(db, name)
    replies: dict[int, list[int]] = {}
    for reply in sorted(parent_of, reverse=True):
        replies.setdefault(parent_of[reply], []).append(reply)
    listing, ahead = [], [(_root(parent_of, number), 0)]
    while ahead:
        post, depth = ahead.pop()
        listing.append({"post": post, "depth": depth})
        ahead += [(reply, depth + 1) for reply in replies.get(post, ())]
    return listing
