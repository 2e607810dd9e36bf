# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
"""Reads an as-run log a line at a time."""

import codecs
import re
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from playout.fields import Refusal, require
from playout.station import Station
from playout.timecode import Day

LONGEST_LINE = 1000
FIELD = re.compile(r'"((?:[^"]|"")*)"|([^",]*)')
NUMBER = re.compile(r"[0-9]{1,9}")


class Play(NamedTuple):
    start: int
    media: str
    cue_in: int
    cue_out: int


def split_fields(line: str) -> list[str]:
    if '"' not in line:
        return line.split(",")
    parts, position = [], 0
    while found := FIELD.match(line, position):
        parts.append(found[2] if found[1] is None else found[1].replace('""', '"'))
        if found.end() == len(line):
            break
        require(line[found.end()] == ",")
        position = found.end() + 1
    return parts


class LogReader:
    """Any refusal from it is a fault on line `line`. Read each day's plays before the next day."""

    def __init__(self, station: Station, stream: BinaryIO) -> None:
        self._station = station
        self._stream = stream
        self._entries = 0
        self._row: list[str] = []  # the line in hand, and empty at the end of the file
        self.line = 0

    def _advance(self) -> None:
        while True:
            self.line += 1
            raw = self._stream.readline(LONGEST_LINE + 8)
            if not raw:
                self._row = []
                return
            if self.line == 1:
                raw = raw.removeprefix(codecs.BOM_UTF8)
            if raw.endswith(b"\n"):
                raw = raw[:-1].removesuffix(b"\r")
            require(len(raw) <= LONGEST_LINE)
            try:
                line = raw.decode()
            except UnicodeDecodeError:
                raise Refusal("invalid") from None
            if line and line[0] != "#":
                self._row = split_fields(line)
                return

    def heading(self) -> tuple[str, int]:
        self._advance()
        require(len(self._row) == 3 and self._row[0] == "ASRUN" and NUMBER.fullmatch(self._row[2]))
        return self._station.region(self._row[1]), int(self._row[2])

    def days(self) -> Iterator[Day]:
        previous = ""
        self._advance()
        while len(self._row) == 2 and self._row[0] == "DAY":
            day = self._station.day(self._row[1])
            require(previous < day.name and self._station.is_over(day))
            previous = day.name
            yield day
        require(len(self._row) == 2 and self._row[0] == "END" and NUMBER.fullmatch(self._row[1]))
        require(int(self._row[1]) == self._entries)
        self._advance()
        require(not self._row)

    def plays(self, day: Day) -> Iterator[Play]:
        count = day.rate.count
        play, ended = None, day.first
        self._advance()
        while len(self._row) == 4:
            label, media, cue_in, cue_out = self._row
            starts = [frame for frame in day.frames_at(count(label)) if frame >= ended]
            require(starts and media)
            entry = Play(starts[0], media, count(cue_in), count(cue_out))
            require(entry.cue_in < entry.cue_out)
            if play and (play.media, play.cue_out, ended) == (media, entry.cue_in, entry.start):
                play = Play(play.start, media, play.cue_in, entry.cue_out)
            else:
                if play:
                    yield play
                play = entry
            ended = entry.start + entry.cue_out - entry.cue_in
            self._entries += 1
            self._advance()
        if play:
            yield play
