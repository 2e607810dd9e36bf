"""Work that went round in circles."""

from engram.events import Event


def failed_commands(events: list[Event]) -> int:
    return sum(call.failed for call in events if call.type == "tool_call" and call.command is not None)


def repeated_commands(events: list[Event]) -> int:
    """Shell commands that had been run before, spacing aside."""
    commands = [" ".join(e.command.split()) for e in events if e.type == "tool_call" and e.command]
    return len(commands) - len(set(commands))


def error_characters(events: list[Event]) -> int:
    """The output of failed tool calls, as the model saw it."""
    return sum(len(call.output) for call in events if call.type == "tool_call" and call.failed)


def lines_written(events: list[Event]) -> int | None:
    counts = [event.written for event in events if event.type == "lines_changed"]
    return sum(counts) if counts else None


def lines_removed(events: list[Event]) -> int | None:
    """Lines that the agent wrote and later took out."""
    counts = [event.removed for event in events if event.type == "lines_changed"]
    return sum(counts) if counts else None
