"""Reads the settings language, and writes it."""

import re
from bisect import bisect_right

from strata.model import (
    KEY,
    Claims,
    Constant,
    Expression,
    Fault,
    Items,
    Key,
    Reference,
    Spot,
    Statement,
    Template,
)

DEEPEST = 50
WORD = r"[A-Za-z0-9_.-]+"
BLANK = r"[ \t]*(?:#[^\n]*)?"
NAMED = {"true": True, "false": False, "null": None}
UNITS = {"d": 86_400_000, "h": 3_600_000, "m": 60_000, "s": 1000, "ms": 1}
DURATION = "".join(f"(?:([0-9]+){unit})?" for unit in UNITS)
ESCAPES = {"n": "\n", "t": "\t", '"': '"', "\\": "\\", "$": "$"}


class Reader:
    def __init__(self, file: str, text: str) -> None:
        self.file, self.text, self.at = file, text, 0
        self.line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self.brackets: list[int] = []
        self.claims = Claims()
        self.statements: list[Statement] = []

    def spot(self, offset: int) -> Spot:
        line = bisect_right(self.line_starts, offset)
        return Spot(self.file, line, offset - self.line_starts[line - 1] + 1)

    def error(self, offset: int) -> Fault:
        ends_inside = offset == len(self.text) and self.brackets
        return Fault("syntax", self.spot(self.brackets[-1] if ends_inside else offset))

    def eat(self, pattern: str) -> str:
        found = re.compile(pattern).match(self.text, self.at)
        self.at = found.end() if found else self.at
        return found[0] if found else ""

    def skip(self, separators: str = "") -> int:
        while self.eat(BLANK) or (separators and self.eat(f"[{separators}]+")):
            pass
        return self.at

    def enter(self, offset: int) -> None:
        self.brackets.append(offset)
        if len(self.brackets) > DEEPEST:
            raise Fault("too-deep", self.spot(offset))

    def emit(self, statement: Statement) -> None:
        self.claims.add(statement)
        self.statements.append(statement)

    def body(self, block: Key = ()) -> list[Statement]:
        while self.skip("\n;") < len(self.text) or block:
            if block and self.eat("}"):
                self.brackets.pop()
                break
            self.statement(block)
            if self.text[self.skip() : self.at + 1] not in ("", "\n", ";", "}"):
                raise self.error(self.at)
        return self.statements

    def statement(self, block: Key) -> None:
        start, word = self.at, self.eat(r"include\?") or self.eat(WORD)
        if word != "include?" and not KEY.fullmatch(word):
            raise self.error(start)
        spot, key, second = self.spot(start), (*block, *word.split(".")), self.skip()
        if word in ("include", "include?") and self.eat('"'):
            if not isinstance(path := self.string(second), Constant):
                raise self.error(second)
            self.emit(Statement(word, block, spot, path))
        elif word == "unset" and (name := self.eat(WORD)):
            if "." in name or not KEY.fullmatch(name):
                raise self.error(second)
            self.emit(Statement(word, (*block, name), spot))
        elif word == "include?" or not (sign := self.eat(r"\+?=|\{")):
            raise self.error(second)
        elif sign == "{":
            self.emit(Statement("open", key, spot))
            self.enter(second)
            self.body(key)
        else:
            self.emit(Statement(sign, key, spot, self.value()))

    def value(self) -> Expression:
        start = self.skip()
        if self.eat('"""\n'):
            return self.long_text(start)
        if self.eat('"'):
            return self.string(start)
        if self.eat(r"\$"):
            return self.reference(start)
        if self.eat(r"\["):
            return self.items(start)
        word = self.eat(WORD)
        if word in NAMED:
            return Constant(NAMED[word])
        if re.fullmatch("-?(0|[1-9](_?[0-9])*)", word):
            return Constant(int(word))
        if word and (amounts := re.fullmatch(DURATION, word)):
            return Constant(
                sum(int(n) * ms for n, ms in zip(amounts.groups("0"), UNITS.values(), strict=True))
            )
        raise self.error(start)

    def items(self, start: int) -> Items:
        self.enter(start)
        items = []
        self.skip("\n")
        while not self.eat("]"):
            items.append(self.value())
            self.skip("\n")
            if not self.eat(",") and not self.text.startswith("]", self.at):
                raise self.error(self.at)
            self.skip("\n")
        self.brackets.pop()
        return Items(items)

    def reference(self, dollar: int) -> Reference:
        dots, word = self.eat(r"\.+"), self.eat(WORD)
        if not KEY.fullmatch(word):
            raise self.error(dollar)
        return Reference(len(dots), tuple(word.split(".")), self.spot(dollar))

    def string(self, quote: int) -> Constant | Template:
        parts: list[str | Reference] = []
        while not self.eat('"'):
            start = self.at
            if self.eat(r"\$\{"):
                parts.append(self.reference(start))
                if not self.eat("}"):
                    raise self.error(start)
            elif self.eat(r"\\"):
                parts.append(self.escape(start))
            elif plain := self.eat(r'[^"\\$\n]+|\$'):
                parts.append(plain)
            else:
                raise self.error(quote)
        if any(isinstance(part, Reference) for part in parts):
            return Template(parts)
        return Constant("".join(map(str, parts)))

    def escape(self, backslash: int) -> str:
        if letter := self.eat(r'[nt"\\$]'):
            return ESCAPES[letter]
        if spelled := self.eat(r"u\{[0-9A-Fa-f]{1,6}\}"):
            point = int(spelled[2:-1], 16)
            if point < 0xD800 or 0xDFFF < point <= 0x10FFFF:
                return chr(point)
        raise self.error(backslash)

    def long_text(self, opening: int) -> Constant:
        lines = []
        while not (closing := self.eat(' *"""')):
            lines.append((self.at, self.eat("[^\n]*")))
            if not self.eat("\n"):
                raise self.error(opening)
        margin = len(closing) - 3
        for start, line in lines:
            if line[:margin].strip(" "):
                raise self.error(start)
        return Constant("".join(f"{line[margin:]}\n" for _, line in lines))


def _target(reference: Reference) -> str:
    return "." * reference.dots + ".".join(reference.names)


def _escaped(text: str) -> str:
    return re.sub(r'["\\$]', r"\\\g<0>", text).replace("\n", r"\n").replace("\r", r"\u{d}")


def _spelled(expression: Expression) -> str:
    if isinstance(expression, Reference):
        return f"${_target(expression)}"
    if isinstance(expression, Items):
        return f"[{', '.join(map(_spelled, expression.items))}]"
    if isinstance(expression, Template):
        parts = (
            _escaped(part) if isinstance(part, str) else f"${{{_target(part)}}}" for part in expression.parts
        )
        return f'"{"".join(parts)}"'
    return (
        f'"{_escaped(expression.value)}"'
        if isinstance(expression.value, str)
        else str(expression.value).lower()
    )


def write(statements: list[Statement]) -> str:
    """For what an INI file can say: blocks and assignments."""
    return "".join(
        f"{'.'.join(key)} {'{}' if verb == 'open' else '= ' + _spelled(operand)}\n"
        for verb, key, _, operand in statements
    )
