"""The agent's own two tools. Both act through the sandbox, so no path is ever opened on the host."""

import base64
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from engram.agents.builtin.options import Options
from engram.gateway.answers import Json
from engram.gateway.client import ToolResult, ToolSpec
from engram.sandbox.protocol import Sandbox

LARGEST_FILE = 2 * 2**20
LONGEST_ARGUMENT = 100_000  # bytes; Linux refuses one past 128 KB

_READ = """[ -f "$1" ] || { echo "There is no file at $1." >&2; exit 1; }
exec <"$1" && head -c "$2" | base64"""
_WRITE = """[ -f "$1" ] || [ ! -e "$1" ] || { echo "$1 is not a regular file." >&2; exit 1; }
mkdir -p -- "$(dirname -- "$1")" && cat >"$1" """


class ToolError(Exception):
    """Its text goes to the model, as the result of a failed call."""


@dataclass(frozen=True)
class Tool:
    spec: ToolSpec
    run: Callable[[Json], Awaitable[ToolResult]]
    server: str | None = None


class Shell:
    def __init__(self, sandbox: Sandbox, options: Options) -> None:
        self._sandbox = sandbox
        self._options = options
        self.spec = ToolSpec(
            "bash",
            "Run a bash command. Each call is a new shell in the project's folder, with no input. "
            f"It is ended after {options.command_timeout_seconds:g} seconds, "
            f"and output past {options.output_limit} characters loses its middle.",
            {"type": "object", "properties": {"command": {"type": "string"}}, "required": ["command"]},
        )

    async def run(self, arguments: Json) -> ToolResult:
        finished = await self._sandbox.run(
            ["bash", "-c", _program_argument(arguments, "command")],
            timeout=self._options.command_timeout_seconds,
            output_limit=self._options.output_limit,
        )
        if finished.ended_by:
            return ToolResult(f"{finished.output}\n[ended by {finished.ended_by}]".lstrip(), True)
        if finished.exit_code:
            return ToolResult(f"{finished.output}\n[exit code {finished.exit_code}]".lstrip("\n"), True)
        return ToolResult(finished.output)


class Editor:
    def __init__(self, sandbox: Sandbox, options: Options) -> None:
        self._sandbox = sandbox
        self._options = options
        properties = {
            "action": {"type": "string", "enum": ["view", "create", "replace"]},
            "path": {"type": "string", "description": "Absolute, or relative to the project's folder."},
            "text": {"type": "string", "description": "create: the whole content."},
            "old_text": {"type": "string", "description": "replace: exact text that occurs once."},
            "new_text": {"type": "string", "description": "replace: what takes its place."},
            "start_line": {"type": "integer", "description": "view: the first line, counted from 1."},
            "end_line": {"type": "integer", "description": "view: the last line."},
        }
        self.spec = ToolSpec(
            "edit_file",
            "View a text file with line numbers, create or overwrite one, or replace exact text in one.",
            {"type": "object", "properties": properties, "required": ["action", "path"]},
        )

    async def run(self, arguments: Json) -> ToolResult:
        path = _program_argument(arguments, "path")
        match arguments.get("action"):
            case "view":
                start, end = _line(arguments, "start_line"), _line(arguments, "end_line")
                return ToolResult(self._numbered(await self._read(path), start or 1, end))
            case "create":
                await self._write(path, _text(arguments, "text").encode())
                return ToolResult(f"Wrote {path}.")
            case "replace":
                old, new = _text(arguments, "old_text").encode(), _text(arguments, "new_text").encode()
                await self._write(path, _replaced(await self._read(path), old, new))
                return ToolResult(f"Edited {path}.")
        raise ToolError("`action` must be view, create or replace.")

    def _numbered(self, content: bytes, start: int, end: int | None) -> str:
        if b"\0" in content:
            raise ToolError("This is a binary file. Use bash.")
        lines = content.decode(errors="replace").replace("\r\n", "\n").removesuffix("\n").split("\n")
        if start > len(lines) or (end and end < start):
            raise ToolError(f"There are no such lines: the file has {len(lines)}.")
        shown: list[str] = []
        room = self._options.output_limit
        for number, line in enumerate(lines[start - 1 : end], start):
            numbered = f"{number}\t{line}"
            if (room := room - len(numbered) - 1) < 0 and shown:
                shown.append(f"[The file has {len(lines)} lines. Go on with start_line {number}.]")
                break
            shown.append(numbered)
        return "\n".join(shown)

    async def _read(self, path: str) -> bytes:
        """In base64, since the sandbox returns text and an edit must keep every other byte."""
        encoded = await self._script(_READ, path, str(LARGEST_FILE + 1))
        try:
            content = base64.b64decode(encoded.replace("\n", ""), validate=True)
        except ValueError:
            raise ToolError(f"{path} could not be read: {encoded[-300:]}") from None
        if len(content) > LARGEST_FILE:
            raise ToolError(f"{path} is larger than {LARGEST_FILE >> 20} MB. Use bash.")
        return content

    async def _write(self, path: str, content: bytes) -> None:
        await self._script(_WRITE, path, stdin=content)

    async def _script(self, script: str, *arguments: str, stdin: bytes = b"") -> str:
        finished = await self._sandbox.run(
            ["sh", "-c", script, "edit_file", *arguments],
            timeout=self._options.command_timeout_seconds,
            stdin=stdin,
            output_limit=2 * LARGEST_FILE,
        )
        if finished.exit_code or finished.ended_by:
            raise ToolError(
                finished.output.strip() or f"It failed: {finished.ended_by or finished.exit_code}"
            )
        return finished.output


def _replaced(content: bytes, old: bytes, new: bytes) -> bytes:
    if not old:
        raise ToolError("`old_text` is empty. To write a whole file, use create.")
    if 0 < content.count(b"\r\n") == content.count(b"\n"):  # a view does not show the line ends
        old, new = (text.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n") for text in (old, new))
    first = content.find(old)
    if first < 0:
        raise ToolError("`old_text` is not in the file. View it, and copy the text with its whitespace.")
    if content.find(old, first + 1) >= 0:
        raise ToolError("`old_text` occurs more than once. Include more of the lines around it.")
    return content.replace(old, new)


def _text(arguments: Json, name: str) -> str:
    value = arguments.get(name)
    if not isinstance(value, str):
        raise ToolError(f"This call needs `{name}`, as a string.")
    return value


def _program_argument(arguments: Json, name: str) -> str:
    value = _text(arguments, name)
    if "\0" in value or not 0 < len(value.encode()) <= LONGEST_ARGUMENT:
        raise ToolError(f"`{name}` must have 1 to {LONGEST_ARGUMENT} bytes, and no NUL character.")
    return value


def _line(arguments: Json, name: str) -> int | None:
    """Models write 0 or -1 for no bound, and numbers as strings."""
    try:
        return max(int(arguments.get(name) or 0), 0) or None
    except (TypeError, ValueError):
        raise ToolError(f"`{name}` must be a whole number.") from None
