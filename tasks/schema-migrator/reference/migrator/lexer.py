"""SQL text as tokens, without its white space and comments."""

import re
from collections.abc import Iterator

LEXEME = re.compile(
    r"""(?P<directive>^[^\S\n]*--[ \t]*@[^\n]*)
    | (?P<skip>\n | [^\S\n]+ | --[^\n]* | /\*.*?\*/)
    | (?P<quoted>(?>(?:'[^']*')+)(?!') | (?>(?:"[^"]*")+)(?!") | (?>(?:`[^`]*`)+)(?!`) | \[[^\]]*\])
    | (?P<open>['"`[] | /\*)
    | (?P<plain>\w+ | .)""",
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)


class Flaw(Exception):
    def __init__(self, kind: str, index: int) -> None:
        self.kind, self.index = kind, index


class Token:
    def __init__(self, found: re.Match[str]) -> None:
        self.is_directive = found.lastgroup == "directive"
        self.text = found[0].upper() if found.lastgroup == "plain" else found[0].lstrip()
        self.start = found.end() - len(found[0].lstrip())
        self.end = found.end()


def tokens(source: str) -> Iterator[Token]:
    for found in LEXEME.finditer(source):
        if found.lastgroup == "open":
            raise Flaw("unterminated", found.start())
        if found.lastgroup != "skip":
            yield Token(found)


def position(source: str, index: int) -> tuple[int, int]:
    return source.count("\n", 0, index) + 1, index - source.rfind("\n", 0, index)
