"""Work that went round in circles."""

from engram.events import Event, LinesChanged, ToolCall


def failed_commands(events: list[Event]) -> int:
    return sum(call.failed for call in events if isinstance(call, ToolCall) and call.command is not None)


def repeated_commands(events: list[Event]) -> int:
    """Shell commands that had been run before, spacing aside."""
    commands = [" ".join(e.command.split()) for e in events if isinstance(e, ToolCall) and e.command]
    return len(commands) - len(set(commands))


def error_characters(events: list[Event]) -> int:
    """The output of failed tool calls, as the model saw it."""
    return sum(len(call.output) for call in events if isinstance(call, ToolCall) and call.failed)


def lines_written(events: list[Event]) -> int | None:
    counts = [event.written for event in events if isinstance(event, LinesChanged)]
    return sum(counts) if counts else None


def lines_removed(events: list[Event]) -> int | None:
    """Lines that the agent wrote and later took out."""
    counts = [event.removed for event in events if isinstance(event, LinesChanged)]
    return sum(counts) if counts else None
