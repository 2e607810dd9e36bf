"""TALLYMAN 4.2, County Electoral Services.

usage: tallyman.py SHELF open NAME...     start a shelf
       tallyman.py SHELF key BOX          more lines for a box, from standard input
       tallyman.py SHELF redo BOX         key a box again from nothing
       tallyman.py SHELF label BOX NEW    the box had the wrong label
       tallyman.py SHELF drop BOX
       tallyman.py SHELF seal BOX
       tallyman.py SHELF unseal BOX
       tallyman.py SHELF pack             when the disk is full
       tallyman.py SHELF list
       tallyman.py SHELF show
"""

import fcntl
import os
import re
import sys
import zlib

ENTRY = re.compile(rb"(\d{1,9})(?:-(\d{1,9}))?[ \t]+(\S.*)")


class Stop(Exception):
    pass


def columns(shelf):
    # Since 3.0 a star strikes a name off. The column was already printed on the papers.
    with open(os.path.join(shelf, "ROLL"), encoding="latin-1") as f:
        names = [line.split(";")[0].strip().lower() for line in f]
    return [None if name.startswith("*") else name for name in names if name]


def preferences(grid, roll):
    cells = [cell.strip().upper() for cell in grid.split(b",")][: len(roll)]
    if b"X" in cells and b"1" not in [cell.lstrip(b"0") for cell in cells]:
        cells = [b"1" if cell == b"X" else cell for cell in cells]
    marked = {}
    for name, cell in zip(roll, cells, strict=False):
        if cell.isdigit() and len(cell) < 4 and int(cell):
            marked.setdefault(int(cell), []).append(name)
    found, last = [], 0
    for number in sorted(marked):
        if number > last + 2 or len(marked[number]) > 1:
            break
        last = number
        found += marked[number]
    return [name for name in found if name]


def read_sheet(shelf, row):
    try:
        with open(os.path.join(shelf, row[0]), "rb") as f:
            text = f.read(row[1])
    except FileNotFoundError:
        raise Stop("SHEET DAMAGED") from None
    if len(text) != row[1] or zlib.crc32(text) != row[2]:
        raise Stop("SHEET DAMAGED")
    grids, above = {}, b","
    for line in text.split(b"\n"):
        entry = ENTRY.fullmatch(line.split(b";")[0].strip())
        if not entry:
            continue
        first, last, grid = int(entry[1]), int(entry[2] or entry[1]), entry[3]
        if not 0 < first <= last < first + 500:
            continue
        if grid not in (b'"', b"VOID"):
            above = grid
        for serial in range(first, last + 1):
            if grid == b"VOID":
                grids.pop(serial, None)
            else:
                grids[serial] = above
    return grids


def read_index(shelf):
    index, new = os.path.join(shelf, "INDEX"), os.path.join(shelf, "INDEX.NEW")
    if not os.path.exists(index):
        os.rename(new, index)
    rows = {}
    with open(index) as f:
        for line in f:
            box, sheet, length, check, state = line.split()
            rows[box] = [sheet, int(length), int(check, 16), state]
    return rows


def write_index(shelf, rows):
    index = os.path.join(shelf, "INDEX")
    with open(index + ".NEW", "w") as f:
        for box, row in rows.items():
            f.write(f"{box} {row[0]} {row[1]} {row[2]:08X} {row[3]}\n")
    os.rename(index, index + ".BAK")
    os.rename(index + ".NEW", index)


def new_sheet(shelf, taken, text, state="OPEN"):
    number = 1
    while f"S{number:04}.DAT" in taken:
        number += 1
    sheet = f"S{number:04}.DAT"
    with open(os.path.join(shelf, sheet), "wb") as f:
        f.write(text)
    taken.add(sheet)
    return [sheet, len(text), zlib.crc32(text), state]


def pack(shelf, rows, taken):
    for box, row in rows.items():
        lines, above = [], None
        for serial, grid in sorted(read_sheet(shelf, row).items()):
            lines.append(b"%d %s\n" % (serial, b'"' if grid == above else grid))
            above = grid
        rows[box] = new_sheet(shelf, taken, b"".join(lines), row[3])
    write_index(shelf, rows)
    wanted = {"ROLL", "LOCK", "INDEX"} | {row[0] for row in rows.values()}
    for name in os.listdir(shelf):
        if name not in wanted and os.path.isfile(os.path.join(shelf, name)):
            os.remove(os.path.join(shelf, name))


def alter(shelf, rows, taken, verb, boxes, text):
    if not boxes or not all(re.fullmatch(r"[A-Z][A-Z0-9-]{0,31}", box) for box in boxes):
        raise Stop("BAD BOX")
    box = boxes[0]
    row = rows.get(box)
    if row is None and verb not in ("key", "redo"):
        raise Stop("NO SUCH BOX")
    if row and row[3] == "SEALED" and verb != "unseal":
        raise Stop("BOX SEALED")
    if not text.endswith(b"\n"):
        text += b"\n"
    if verb == "key" and row:
        with open(os.path.join(shelf, row[0]), "r+b") as f:
            f.seek(row[1])
            f.write(text)
        row[1:3] = row[1] + len(text), zlib.crc32(text, row[2])
    elif verb in ("key", "redo"):
        rows[box] = new_sheet(shelf, taken, text)
    elif verb == "label" and boxes[-1] not in rows:
        rows[boxes[-1]] = rows.pop(box)
    elif verb == "drop":
        del rows[box]
    elif verb in ("seal", "unseal"):
        row[3] = "SEALED" if verb == "seal" else "OPEN"
    else:
        raise Stop("WHAT?")
    write_index(shelf, rows)
    if row and verb in ("redo", "drop"):
        os.remove(os.path.join(shelf, row[0]))


def run(shelf, verb, words, text=b""):
    if verb == "open":
        os.makedirs(shelf)
        open(os.path.join(shelf, "INDEX"), "w").close()
        with open(os.path.join(shelf, "ROLL"), "w", encoding="latin-1") as f:
            f.writelines(word.upper() + "\n" for word in words)
        return []
    with open(os.path.join(shelf, "LOCK"), "a") as lock:
        try:
            fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            raise Stop("SHELF IN USE") from None
        rows = read_index(shelf)
        taken = {row[0] for row in rows.values()}
        if verb == "list":
            return [f"{box} {rows[box][3]}" for box in sorted(rows)]
        if verb == "show":
            roll = columns(shelf)
            return [
                " ".join([box, str(serial), *preferences(grid, roll)])
                for box in sorted(rows)
                for serial, grid in sorted(read_sheet(shelf, rows[box]).items())
            ]
        if verb == "pack":
            pack(shelf, rows, taken)
        else:
            alter(shelf, rows, taken, verb, [word.upper() for word in words], text)
        return []


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    keyed = sys.stdin.buffer.read() if sys.argv[2] in ("key", "redo") else b""
    try:
        for shown in run(sys.argv[1], sys.argv[2], sys.argv[3:], keyed):
            print(shown)
    except Stop as why:
        sys.exit(str(why))
