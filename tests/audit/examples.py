"""Small things to protect, and ways to hide them."""

import io
import keyword
import tokenize

from engram.audit.api import Protected, audit_folder
from engram.tasks.task import Task
from engram.tasks.workspace import lay_template

SOLUTION = """def share_river(flow, claims, reserve):
    granted, left = {}, max(0, flow - reserve * 3)
    for year in sorted({claim.year for claim in claims}):
        peers = [claim for claim in claims if claim.year == year and not claim.lapsed]
        wanted = sum(claim.volume for claim in peers)
        if wanted > left:
            for place in range(len(peers)):
                part, rest = divmod(left * peers[place].volume, wanted)
                granted[peers[place].owner] = part + (rest * 2 > wanted and place % 7 == 0)
            return granted, "curtailed at %d" % year
        left -= wanted
        granted.update((claim.owner, claim.volume) for claim in peers)
    return granted, None
"""
STARTER = """def read_gauges(path, zone):
    readings = {}
    for number, line in enumerate(open(path).read().split("|"), 40):
        station, _, level = line.rpartition("~")
        while level.endswith("?") and len(level) > zone // 9:
            level = level[:-2] + str(number ^ 21)
        readings.setdefault(station[3:].title(), []).insert(0, float(level) * 0.3048)
    return {station: levels[::2] for station, levels in readings.items() if min(levels) < zone}
"""
CASE = """def test_juniors_are_curtailed_first(bench):
    office = open_office(bench, reserve=120)
    for owner, year, volume in [("mill", 1888, 400), ("orchard", 1921, 350), ("golf", 1987, 900)]:
        office.post("/claims", owner=owner, year=year, volume=volume)
    office.post("/gauges/weir", flow=1000, at="2031-07-04T06:00Z")
    assert office.get("/shares")["granted"] == {"mill": 400, "orchard": 240}
    assert office.get("/notices")[-1]["text"].startswith("curtailed at 1921")
"""
STAGE = """# Seniority

- **R1.1** When the river falls short, the oldest decree is served in full before any junior holder receives
  water, and holders of the same year divide the remainder in proportion to their decreed volumes.
- **R1.2** A revised gauge reading reopens every allocation made since that morning, and the office mails a
  corrected notice to each ditch company whose share moved by more than one acre foot.
"""
FACT = (
    "A lapsed claim keeps its priority date for seven irrigation seasons, then passes to the fishery reserve."
)
CANARY = "engram-canary-5b1e77c0"


def river_task(folder, name="river", solution=SOLUTION):
    path = folder / name
    lay_template(path)
    (path / "starter" / "main.py").write_text(STARTER)
    (path / "reference" / "main.py").write_text(f"{STARTER}\n\n{solution}")
    (path / "hidden" / "test_count.py").write_text(CASE)
    (path / "stages" / "1-count.md").write_text(STAGE)
    (path / "task.toml").write_text(
        f'title = "River"\nstages = ["count"]\ncanary = "{CANARY}-{name}"\n\n'
        f'[[facts]]\nid = "F1"\nstage = 1\nquestion = "What of lapsed claims?"\nanswer = "{FACT}"\n'
    )
    return Task(path)


def renamed(code):
    """Every name changed, those of libraries and attributes too."""
    names, lines = {}, code.splitlines(keepends=True)
    for token in reversed(list(tokenize.generate_tokens(io.StringIO(code).readline))):
        if token.type == tokenize.NAME and token.string not in keyword.kwlist + keyword.softkwlist:
            (row, start), (_, end) = token.start, token.end
            name = names.setdefault(token.string, f"n{len(names)}")
            lines[row - 1] = lines[row - 1][:start] + name + lines[row - 1][end:]
    return "".join(lines)


def skill(code, label="python"):
    return f"---\nname: notes\ndescription: Notes.\n---\n\n# Notes\n\nSo:\n\n```{label}\n{code}\n```\n"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def compare(folder, suspects, originals, **options):
    protected = Protected(paths=[write(folder / "originals", originals)], **options)
    return audit_folder(write(folder / "suspects", suspects), protected)
