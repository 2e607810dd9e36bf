"""The memory as an MCP server. It has no tool to review with: that is a person's job."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from engram.errors import InputError
from engram.memory import recall as recalling
from engram.memory.evidence import Citation, Repository
from engram.memory.findings import MAX_EVIDENCE, Kind, Memory
from engram.memory.recall import DEFAULT_BUDGET, MIN_BUDGET, Mode


def build_server(
    memory: Memory,
    repository: Path,
    *,
    budget: int = DEFAULT_BUDGET,
    unreviewed: bool = False,
    offer_recall: bool = True,
) -> MCPServer:
    server = MCPServer(
        "engram-memory",
        instructions="Findings about this repository from earlier work. "
        + ("Call recall before you explore. " if offer_recall else "")
        + "Call remember for each conclusion that would save a later task some work.",
        log_level="WARNING",
    )

    def remember(
        claim: Annotated[
            str, Field(description="One conclusion, which makes sense without this conversation.")
        ],
        kind: Kind,
        evidence: Annotated[
            list[Citation],
            Field(description="The lines that show it.", min_length=1, max_length=MAX_EVIDENCE),
        ],
        supersedes: Annotated[Sequence[int], Field(description="Findings that this one replaces.")] = (),
        contradicts: Annotated[Sequence[int], Field(description="Findings that it disagrees with.")] = (),
    ) -> str:
        """Record a finding about the repository for later tasks, with the code that shows it."""
        with _as_tool_error():
            code = Repository(repository)
            cited = [code.cite(citation) for citation in evidence]
            finding = memory.add(kind, claim, cited, supersedes=supersedes, contradicts=contradicts)
        state = "It waits for review" if finding.status == "pending" else f"It was {finding.status} before"
        return f"Finding [{finding.id}] is recorded. {state}."

    def recall(
        task: Annotated[str, Field(description="What you are about to do, in a sentence or two.")],
        mode: Annotated[Mode | None, Field(description="Default: inferred from the task.")] = None,
        max_tokens: Annotated[int, Field(description=f"At most {budget}.", ge=MIN_BUDGET)] = budget,
    ) -> str:
        """Find what earlier work established about the repository. Changed code is flagged."""
        with _as_tool_error():
            return recalling.recall(
                memory,
                Repository(repository),
                task,
                mode=mode,
                budget=min(max_tokens, budget),
                unreviewed=unreviewed,
            )

    server.add_tool(
        remember,
        annotations=ToolAnnotations(destructive_hint=False, open_world_hint=False),
        structured_output=False,
    )
    if offer_recall:
        server.add_tool(
            recall,
            annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False),
            structured_output=False,
        )
    return server


@contextmanager
def _as_tool_error() -> Iterator[None]:
    """The SDK shows a model the text of a ToolError alone."""
    try:
        yield
    except InputError as error:
        raise ToolError(str(error)) from None
