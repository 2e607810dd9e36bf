"""A deploy job's view of the tool, and a look into the database."""

import sqlite3
from contextlib import closing

START = 1894006800  # where the clock begins
OLD_TABLE = (  # from stage 6
    "CREATE TABLE dbversion_log (id INTEGER PRIMARY KEY, script TEXT, action TEXT, ok, ran_at)"
)


def verdict(result, error=None, **fields):
    report = result.json()
    assert (result.code, report.get("error")) == (1 if error else 0, error), result
    assert {name: report.get(name) for name in fields} == fields, result
    return report


class Site:
    """The database has a table `trail`, in which scripts can note that they ran."""

    def __init__(self, bench, db="app.db", folder="sql"):
        self.bench, self.db, self.folder = bench, db, folder
        (bench.files / folder).mkdir(exist_ok=True)
        self.sql("CREATE TABLE IF NOT EXISTS trail (what)")

    def write(self, name, content):
        return self.bench.write(f"{self.folder}/{name}", content)

    def script(self, version, up, down=None, head=""):
        tail = "" if down is None else f"-- @down\n{down}\n"
        return self.write(f"{version}_change.sql", f"{head}-- @up\n{up}\n{tail}")

    def simple(self, *versions):
        """Script N makes the table tN, and notes N on the way up and -N on the way down."""
        for n in versions:
            note = "INSERT INTO trail VALUES"
            self.script(n, f"{note} ({n});\nCREATE TABLE t{n} (x);", f"{note} (-{n});\nDROP TABLE t{n};")
        return self

    def words(self, line):
        command, *options = line.split()
        return command, "--db", self.db, "--dir", self.folder, *options

    def run(self, line, /, error=None, **fields):
        return verdict(self.bench.run(*self.words(line)), error, **fields)

    def states(self):
        return {script["version"]: script["state"] for script in self.run("status")["scripts"]}

    def sql(self, statement, *values):
        """The first column of each row."""
        with closing(sqlite3.connect(self.bench.files / self.db, timeout=60, isolation_level=None)) as db:
            db.execute("PRAGMA synchronous = OFF")
            return [row[0] for row in db.execute(statement, values)]

    def trail(self):
        return self.sql("SELECT what FROM trail ORDER BY rowid")

    def tables(self):
        return self.sql("SELECT name FROM sqlite_master WHERE name GLOB 't[0-9]*' ORDER BY name")
