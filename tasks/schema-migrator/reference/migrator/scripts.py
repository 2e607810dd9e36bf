"""A folder of scripts, read into steps."""

import re
from pathlib import Path

from migrator import Halt
from migrator.lexer import Flaw, Token, position, tokens

RELEASE = r"[0-9]+(?:\.[0-9]+)*"
FORBIDDEN = {"BEGIN", "COMMIT", "END", "ROLLBACK", "SAVEPOINT", "RELEASE", "VACUUM"}
Statement = tuple[int, str]  # its line and its text


class Step:
    def __init__(self, table: str = "", size: int = 0) -> None:
        self.table, self.size = table, size
        self.statements: list[Statement] = []
        self.seal: list[str] = [table.upper()]  # what an edit is measured against


class Script:
    def __init__(self, version: int, source: str) -> None:
        self.version = version
        self.steps: list[Step] = []
        self.down: list[Statement] | None = None
        self.needs = ""
        self.squashes: list[int] = []
        self._source = source
        self._begun = False
        self._open: list[Token] = []  # the statement being read
        self._each: Token | None = None  # a directive that still awaits its statement
        for token in tokens(source):
            self._take(token)
        self._close_section()
        if not self._begun:
            raise Flaw("directive", 0)

    @property
    def seals(self) -> list[list[str]]:
        return [step.seal for step in self.steps]

    def _take(self, token: Token) -> None:
        if token.is_directive:
            self._obey(token)
        elif not self._begun:
            raise Flaw("outside", token.start)
        elif not self._open and token.text in FORBIDDEN:
            raise Flaw("transaction", token.start)
        elif token.text == ";" and not self._inside_trigger():
            self._close_statement()
        else:
            self._open.append(token)

    def _inside_trigger(self) -> bool:
        lead = " ".join(token.text for token in self._open[:3]) + " "
        complete = [token.text for token in self._open[-2:]] == [";", "END"]
        return bool(re.match("CREATE (TEMP |TEMPORARY )?TRIGGER ", lead)) and not complete

    def _close_statement(self) -> None:
        if not self._open:
            return
        start, end = self._open[0].start, self._open[-1].end
        statement = position(self._source, start)[0], self._source[start:end]
        if self.down is not None:
            self.down.append(statement)
        else:
            if not self.steps or (self.steps[-1].table and not self._each):
                self.steps.append(Step())
            self.steps[-1].statements.append(statement)
            self.steps[-1].seal += [*(token.text for token in self._open), ";"]
        self._open, self._each = [], None

    def _close_section(self) -> None:
        if self._inside_trigger():
            raise Flaw("unterminated", self._open[0].start)
        self._close_statement()
        if self._each:
            raise Flaw("directive", self._each.start)

    def _obey(self, directive: Token) -> None:
        said = " ".join(directive.text[2:].split())
        in_up = self._begun and self.down is None and not self.squashes
        if said == "@up" and not self._begun:
            self._begun = True
        elif said == "@down" and in_up:
            self._close_section()
            self.down = []
        elif (each := re.fullmatch(r"@each (\w+) (0*[1-9][0-9]*)", said)) and in_up and not self._open:
            self._close_section()
            self.steps.append(Step(each[1], int(each[2])))
            self._each = directive
        elif re.fullmatch(f"@needs {RELEASE}", said) and not (self._begun or self.needs):
            self.needs = said.split()[1]
        elif re.fullmatch("@squashes( [0-9]+)+", said) and not (self._begun or self.squashes):
            self.squashes = sorted({int(word) for word in said.split()[1:]})
            if not 0 < self.squashes[0] <= self.squashes[-1] < self.version:
                raise Flaw("directive", directive.start)
        else:
            raise Flaw("directive", directive.start)


def _normalised(content: bytes) -> str:
    return content.decode().removeprefix("\ufeff").replace("\r\n", "\n")


def read_folder(folder: Path) -> dict[int, Script]:
    """Lowest version first."""
    if not folder.is_dir():
        raise Halt("no_folder", {})
    files: dict[int, Path] = {}
    for file in sorted(file for file in folder.iterdir() if file.name.endswith(".sql") and file.is_file()):
        named = re.match(r"0*([1-9][0-9]*)_", file.name)
        if not named:
            raise Halt("bad_name", {"file": file.name})
        if files.setdefault(int(named[1]), file) != file:
            raise Halt("duplicate", {"version": int(named[1])})
    scripts, problems = {}, []
    for version, file in sorted(files.items()):
        try:
            source = _normalised(file.read_bytes())
            scripts[version] = Script(version, source)
            continue
        except UnicodeDecodeError as error:
            source = _normalised(error.object[: error.start])
            kind, index = "encoding", len(source)
        except Flaw as flaw:
            kind, index = flaw.kind, flaw.index
        line, column = position(source, index)
        problems.append({"file": file.name, "line": line, "column": column, "kind": kind})
    if problems:
        raise Halt("syntax", {"problems": problems})
    return scripts
