# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""Books of many like creeks, and what work on one of them costs."""

from histories import deal, drains
from support import Office, answered, dates, noon, point, reading, right


class Statewide(Office):
    """Like creeks. Each has a right that stands behind one on creek 0."""

    def __init__(self, bench, creeks, first="2030-06-01", today="2030-06-09", more=lambda n, creeks: []):
        noon(bench, today)
        self.folder, self.today, self.spent = f"creeks-{creeks}", today, 0
        super().__init__(bench, env={"FIRST_DAY": first, "DATA_DIR": str(bench.files / self.folder)})
        entries = []
        for n in range(creeks):
            top, end = f"top{n}", f"end{n}"
            entries += [point(top, end, travel=1), point(end), reading(top, first, 50)]
            entries += [right(f"a{n}", top, 1880, 1, volume=10**6, **drains(end, 20))]
            entries += [right(f"b{n}", end, 1900, 1), right(f"c{n}", top, 1910, 1)]
            entries += [deal(f"a{n}", "b0")] if n else []
            entries += more(n, creeks)
        self.version()
        before = self.cpu()
        self.enter(*entries)
        for day in dates(first, today)[::-15]:
            self.sheet(day)
        self.opening = self.cpu() - before

    def cpu(self):
        return self.spent + self.server.cpu_seconds

    def look(self, creek=1, **more):
        sheet = answered(self.get(f"/sheets/{self.today}", district=f"end{creek}", **more))
        assert sheet["points"].keys() == {f"top{creek}", f"end{creek}"}
        return sheet

    def correct(self, turn):
        version = self.enter(reading("top1", "06-02", turn % 40, revision=turn + 1))
        assert self.look()["points"]["top1"]["inflow"] == turn % 40
        return version


def assert_local(bench, work, turns=24, **shape):
    costs = []
    for creeks in (3, 300):
        book = Statewide(bench, creeks, **shape)
        before = book.cpu()
        for turn in range(turns):
            work(book, turn)
        costs.append(book.cpu() - before)
        book.server.kill()
    assert costs[1] <= 3 * costs[0] + 0.25, (
        f"three districts took {costs[0]:.2f} s, and 300 took {costs[1]:.2f} s"
    )
