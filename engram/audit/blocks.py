"""Finding the code in a file: source, Markdown, patches, JSON and plain text."""

import json
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import PurePath
from typing import NamedTuple

from markdown_it import MarkdownIt

from engram.audit.languages import GRAMMARS, likely_grammars
from engram.audit.syntax import Syntax, parse, tokenise

_MARKDOWN = ("md", "markdown", "mdx", "mdc")
_PROSE = ("", "txt", "text", "plain", "plaintext", "rst", "adoc", "log", "console", "html", "htm")
_JSON = ("json", "jsonl", "ndjson", "ipynb")
_DATA = ("yaml", "yml", "toml", "ini", "cfg", "csv", "tsv", "xml", "svg", "lock", "env", "http", "mermaid")
_MAX_WRAPPINGS = 4  # code in a patch in Markdown in JSON
_SHORTEST_CODE = 60  # characters
_SCRAP = 300
_WELL_READ = 0.03
_UNPARSABLE = 0.3

_parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 40}).disable(["inline", "reference"])
_CODE_LINE = re.compile(
    r"[ \t]*(?:(?:def|async|class|if|elif|else|for|while|with|try|except|finally)\b.*:\s*(?:#.*)?$"
    r"|(?:def|return|raise|yield|assert|import|break|continue|pass|await)\b|from [\w.]+ import |@\w"
    r"|[\w.\[\]\"']+(?:, \w+)* ?[-+*/|:]?= ?\S|[\w.]+\(|[\])}]|.*[;{(\[]$)"
)
_PROMPT = re.compile(r"^[ \t]*(?:>>>|\.\.\.)(?: |$)", re.MULTILINE)
_LINE_NUMBER = re.compile(r"^ {0,8}\d+(?:\t|→|: ?| ?\| ?| {1,2}|$)", re.MULTILINE)
_COMMENTS = re.compile(r"(?:^[ \t]*(?:#|//).*\n){4,}", re.MULTILINE)
_COMMENT_MARK = re.compile(r"^[ \t]*(?:#|//)", re.MULTILINE)
_PATCH = re.compile(r"^(?:@@ -\d|diff --git |\*\*\* Begin Patch)", re.MULTILINE)
_PATCHED_FILE = re.compile(r"(?:\+\+\+ |--- |\*\*\* (?:Add|Update) File: )(\S+)")


class Block(NamedTuple):
    source: bytes
    line: int  # of the file, from 1
    syntax: Syntax
    in_one_line: bool = False  # a string in JSON


@dataclass
class Contents:
    blocks: list[Block] = field(default_factory=list)
    is_program: bool = False  # the first block is the whole file
    token_only: bool = False  # some of it has no grammar here
    problem: str | None = None  # why a part was not read


def suffix_of(name: str) -> str:
    return PurePath(name).suffix[1:].lower()


def find_code(name: str, text: str, line: int = 1) -> Contents:
    contents = Contents()
    suffix = suffix_of(name)
    if not suffix and text.startswith("#!"):
        suffix = "script"
    _Finder(contents).read(suffix, text, line, 0)
    first = contents.blocks[0] if contents.blocks else None
    contents.is_program = first is not None and _is_source(suffix)
    contents.token_only |= suffix in (*_DATA, *_JSON)
    if first and suffix in GRAMMARS and first.syntax.misread > _UNPARSABLE:
        contents.token_only = True
        if GRAMMARS[suffix] != "sql":  # no one grammar covers its dialects
            contents.problem = contents.problem or f"it does not parse as {GRAMMARS[suffix]}"
    return contents


def _is_source(label: str) -> bool:
    return label not in (*_MARKDOWN, *_PROSE, *_JSON, *_DATA, "diff", "patch")


@lru_cache(maxsize=512)
def _parse_snippet(source: bytes, grammar: str) -> Syntax:
    """Banks and logs repeat their snippets."""
    return parse(source, grammar)


def _best_parse(code: str, grammar: str | None) -> Syntax:
    source = code.encode(errors="replace")
    read = _parse_snippet if len(source) < 4096 else parse
    best = read(source, grammar) if grammar else None
    if best is None or (best.misread > _WELL_READ and not best.cut_short):
        for other in likely_grammars(code):
            if other != grammar and (best is None or best.misread > _WELL_READ):
                attempt = read(source, other)
                best = attempt if best is None or attempt.misread < best.misread / 2 else best
    assert best is not None
    return best


class _Finder:
    def __init__(self, contents: Contents) -> None:
        self._contents = contents

    def read(self, label: str, text: str, line: int, depth: int) -> None:
        if len(text) < _SHORTEST_CODE and depth:
            return
        if depth > _MAX_WRAPPINGS:
            self._contents.problem = f"it wraps code in more than {_MAX_WRAPPINGS} layers"
        elif label in _MARKDOWN:
            self._markdown(text, line, depth)
        elif label in ("diff", "patch") or (label in _PROSE and _PATCH.search(text)):
            self._patch(text, line, depth)
        elif label in _JSON:
            self._json(text, line, depth)
        elif _is_source(label):
            self._source(label, text, line, depth)
        elif "```" in text:
            self._markdown(text, line, depth)
        else:
            self._loose(text, line)

    def _add(self, code: str, line: int, syntax: Syntax) -> None:
        self._contents.blocks.append(Block(code.encode(errors="replace"), line, syntax))
        self._contents.problem = self._contents.problem or syntax.cut_short

    def _source(self, label: str, code: str, line: int, depth: int) -> None:
        code = textwrap.dedent(_undecorated(code) if depth else code)
        syntax = _best_parse(code, GRAMMARS.get(label))
        if label not in GRAMMARS and (label != "script" or syntax.misread > _WELL_READ):
            self._contents.token_only = True
            self._add(code, line, tokenise(code.encode(errors="replace")))
            if syntax.misread > _WELL_READ:
                return
        self._add(code, line, syntax)
        # Code can also stand in a long string, or be commented out.
        source = self._contents.blocks[-1].source
        for start, end in syntax.notes:
            if source.count(b"\n", start, end) >= 3:
                note = source[start:end].decode(errors="replace").strip("\"'`")
                self._loose(note, line + source.count(b"\n", 0, start))
        for run in _COMMENTS.finditer(code):
            self._loose(_COMMENT_MARK.sub("", run[0]), line + code.count("\n", 0, run.start()))

    def _markdown(self, text: str, line: int, depth: int) -> None:
        lines = text.split("\n")
        scraps: defaultdict[str, dict[int, str]] = defaultdict(dict)
        for token in _parser.parse(text):
            if token.type == "fence" and token.map:
                start, end = token.map
                label = "".join(re.findall(r"[\w+#]+", token.info.lower())[:1])
                self._fence(label, token.content, line + start + 1, depth + 1)
                lines[start:end] = [""] * (end - start)
                if len(token.content) < _SCRAP:
                    scraps[label][start + 1] = token.content
        # A function can be dealt out over several fences, each too short to prove anything.
        for label, pieces in scraps.items():
            if len(pieces) > 1 and (label in GRAMMARS or not label):
                self._fence(label, _in_place(pieces), line + min(pieces), depth + 1)
        # Indented blocks are found with code that was pasted bare, whose first line is not indented.
        self._loose(
            "\n".join(re.sub(r"^(?: {0,3}> ?)+", "", row) if ">" in row[:4] else row for row in lines), line
        )

    def _fence(self, label: str, code: str, line: int, depth: int) -> None:
        is_bare = label in _PROSE and "```" not in code and not _PATCH.search(code)
        if is_bare and _code_share(_undecorated(code).split("\n")) > 0.4:
            label = "script"
        self.read(label, code, line, depth)

    def _loose(self, text: str, line: int) -> None:
        for start, lines in _code_runs(_undecorated(text).split("\n")):
            code = textwrap.dedent("\n".join(lines))
            if len(code) >= _SHORTEST_CODE:
                self._add(code, line + start, _best_parse(code, None))

    def _patch(self, text: str, line: int, depth: int) -> None:
        for label, start, rows in _patched_files(text.split("\n")):
            # Each side keeps the patch's line numbers: the other side's lines go blank.
            for mark, other in ("+-", "-+"):
                if mark == "+" or any(row.startswith(mark) for row in rows):
                    side = ["" if row.startswith((other, "@@", "\\")) else row for row in rows]
                    code = "\n".join(row[1:] if row.startswith((mark, " ")) else row for row in side)
                    self._fence(label, code, line + start, depth + 1)

    def _json(self, text: str, line: int, depth: int) -> None:
        for number, string in _json_strings(text):
            blocks, known = self._contents.blocks, len(self._contents.blocks)
            self._fence("", string, 0, depth + 1)
            blocks[known:] = [
                block._replace(line=line + number, in_one_line=True) for block in blocks[known:]
            ]


def _json_strings(text: str) -> Iterator[tuple[int, str]]:
    """The strings of several lines, each with its row. A notebook's lists of lines are joined."""
    try:
        values = [(0, json.loads(text))]
    except (ValueError, RecursionError):
        values = []
        for number, row in enumerate(text.split("\n")):
            try:
                values.append((number, json.loads(row) if "\\n" in row else None))
            except (ValueError, RecursionError):
                values.append((number, row.replace("\\n", "\n").replace('\\"', '"')))
    while values:
        number, value = values.pop()
        if isinstance(value, dict):
            values += [(number, item) for item in value.values()]
        elif isinstance(value, list) and len(value) > 1 and all(isinstance(item, str) for item in value):
            values.append((number, "\n".join(item.removesuffix("\n") for item in value)))
        elif isinstance(value, list):
            values += [(number, item) for item in value]
        elif isinstance(value, str) and "\n" in value:
            yield number, value


def _in_place(pieces: dict[int, str]) -> str:
    """Texts by the row where each starts, with blank lines between them."""
    rows: list[str] = []
    first = min(pieces)
    for start, text in pieces.items():
        rows += [""] * (start - first - len(rows)) + text.splitlines()
    return "\n".join(rows)


def _undecorated(code: str) -> str:
    """Without the prompts of an interpreter, or the line numbers of a listing."""
    if ">>> " in code:
        code = _PROMPT.sub("", code)
    if len(_LINE_NUMBER.findall(code)) > 0.8 * code.count("\n") > 2:
        code = _LINE_NUMBER.sub("", code)
    return code


def _code_share(lines: list[str]) -> float:
    filled = [row for row in lines if row.strip()]
    return sum(1 for row in filled if _CODE_LINE.match(row[:300])) / max(1, len(filled))


def _code_runs(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Runs of lines that look like code. Blank lines, comments and indented lines do not end one."""
    start, last, count = 0, 0, 0
    for number, row in enumerate([*lines, "The end."]):
        if not row.strip():
            continue
        if _CODE_LINE.match(row[:300]):
            start, last, count = start if count else number, number, count + 1
        elif count and row.startswith(("  ", "\t")):
            last = number
        elif not row.startswith(("#", "//")):
            if count >= 3 or (count and lines[start].startswith(("    ", "\t", "def "))):
                yield start, lines[start : last + 1]
            count = 0


def _patched_files(lines: list[str]) -> Iterator[tuple[str, int, list[str]]]:
    label, start = "", 0
    for number, row in enumerate(lines):
        named = _PATCHED_FILE.match(row)
        if named or row.startswith(("diff ", "index ", "new file ", "deleted file ", "*** ")):
            yield label, start, lines[start:number]
            start = number + 1
            if named and named[1] != "/dev/null":
                label = suffix_of(named[1])
    yield label, start, lines[start:]
