"""The fixed-width format. Its records become rows like those of a comma-separated feed."""

from collections.abc import Iterator

from intake.commas import Rows
from intake.source import RECORD_LIMIT, Source, chomp
from intake.verdicts import Halt, Problems

UNSIGNED = bytes.maketrans(b"{ABCDEFGHI}JKLMNOPQR", b"0123456789" * 2)


def _figure(columns: bytes) -> int | None:
    return int(columns) if columns.lstrip(b" ").isdigit() else None


def _row(record: bytes) -> dict[str, str]:
    cents = _figure(record[13:21])
    stock = _figure(record[21:25] + record[25:26].translate(UNSIGNED))
    if stock and record[25] in b"}JKLMNOPQR":
        stock = 0
    text = record.decode("cp1252")
    return {
        "sku": text[1:13].strip(" "),
        "title": text[26:].strip(" "),
        "price": "" if cents is None else f"{cents // 100}.{cents % 100:02}",
        "stock": "" if stock is None else str(stock),
    }


class Run:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._lines = self._significant()
        line, header = next(self._lines, (1, b""))
        number = _figure(header[1:7])
        if header[:1] != b"H" or number is None:
            raise Halt(line, "header")
        self.number = number

    def _significant(self) -> Iterator[tuple[int, bytes]]:
        for text in iter(self._source.line, b""):
            if len(text) > RECORD_LIMIT:
                raise Halt(self._source.number, "too-long")
            if chomp(text).strip(b" \x1a"):
                yield self._source.number, chomp(text).ljust(56)

    def rows(self, problems: Problems) -> Rows:
        count = total = 0
        summable = True
        ahead = next(self._lines, None)
        while ahead and ahead[1][:1] == b"D":
            line, record = ahead[0], ahead[1][:56]
            while (ahead := next(self._lines, None)) and ahead[1][:1] == b"C":
                record += ahead[1][1:31]
                if len(record) > RECORD_LIMIT:
                    raise Halt(line, "too-long")
            cents = _figure(record[13:21])
            count, total, summable = count + 1, total + (cents or 0), summable and cents is not None
            try:
                yield line, _row(record)
            except UnicodeDecodeError:
                problems.add(line, "encoding")
        if ahead is None:
            raise Halt(self._source.number, "trailer")
        line, trailer = ahead
        if trailer[:1] != b"T":
            raise Halt(line, "layout")
        if _figure(trailer[1:7]) != count or (summable and _figure(trailer[7:19]) != total):
            problems.add(line, "trailer")
        for line, _ in self._lines:
            raise Halt(line, "layout")
