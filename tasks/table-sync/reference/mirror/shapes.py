"""A table's schemas. Rows are kept by column number, which no rename changes and no later column reuses."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from mirror.events import Event, is_int

Cells = dict[int, Any]


class Column(NamedTuple):
    number: int
    type: str
    unit: int = 1  # the product of all factors so far
    default: Any = None  # before any factor

    def admit(self, value: object) -> Any:
        return value if (is_int(value) if self.type == "int" else isinstance(value, str)) else None


class Shapes:
    def __init__(self, table: str, tracked: dict[str, str], alters: list[Event]) -> None:
        self.table = table
        self._numbers = iter(range(2**31))
        self.schemas = [{name: Column(next(self._numbers), type_) for name, type_ in tracked.items()}]
        steps_to = {alter["schema"]: alter["steps"] for alter in alters}
        while (steps := steps_to.get(len(self.schemas) + 1)) is not None:
            columns = self.schemas[-1]
            for step in steps:
                columns = self._after(step, columns)
            self.schemas.append(columns)

    def _after(self, step: Event, columns: dict[str, Column]) -> dict[str, Column]:
        name, taken = step["column"], {"id", *columns}
        if step["do"] == "add" and name not in taken:
            added = Column(next(self._numbers), step["type"])
            return {**columns, name: added._replace(default=added.admit(step.get("default")))}
        if step["do"] == "rename" and step["to"] not in taken:
            return {step["to"] if old == name else old: column for old, column in columns.items()}
        if step["do"] == "drop":
            return {old: column for old, column in columns.items() if old != name}
        if step["do"] == "scale" and name in columns and columns[name].type == "int":
            return {**columns, name: columns[name]._replace(unit=columns[name].unit * step["by"])}
        return columns

    def translate(self, event: Event) -> Cells:
        """The values that the event gives, in today's columns and units."""
        then = {
            column.number: (name, column) for name, column in self.schemas[event.get("schema", 1) - 1].items()
        }
        cells = {}
        for column in self.schemas[-1].values():
            name, old = then.get(column.number, ("", None))
            if old and (name in event["row"] or event["op"] == "put"):
                value, factor = old.admit(event["row"].get(name)), column.unit // old.unit
            elif event["op"] == "put":
                value, factor = column.default, column.unit
            else:
                continue
            cells[column.number] = value * factor if isinstance(value, int) else value
        return cells

    def definitions(self) -> Iterator[str]:
        """SQL that makes the table afresh, empty, with its views."""
        today = self.schemas[-1]
        declared = "".join(f', "{name}" {column.type.upper()}' for name, column in today.items())
        yield f'DROP TABLE IF EXISTS "{self.table}"'
        yield f'CREATE TABLE "{self.table}" (id INTEGER PRIMARY KEY{declared})'
        present = {column.number: (name, column.unit) for name, column in today.items()}
        for version, columns in enumerate(self.schemas, 1):
            shown = ["id"]
            for name, column in columns.items():
                source = "NULL"
                if column.number in present:
                    new_name, unit = present[column.number]
                    source = f'"{new_name}"' + (f" / {unit // column.unit}" if unit != column.unit else "")
                shown.append(f'{source} AS "{name}"')
            yield f"DROP VIEW IF EXISTS {self.table}__v{version}"
            yield f'CREATE VIEW {self.table}__v{version} AS SELECT {", ".join(shown)} FROM "{self.table}"'
