from support import SYNTAX, expect, lines_of, put

from testkit import BenchCase


class IniFiles(BenchCase):
    def test_from_ini_to_variables(self):
        """R6.2, R6.3, R6.9, R6.10: converted, and then flattened."""
        put(self.bench, {"old.ini": "[DB]\nport: 5432\n", "bad.ini": "nonsense"})
        converted, refused = lines_of(self.bench, "convert", "old.ini", "bad.ini")
        SYNTAX.check(refused)
        expect(self.bench, {converted["text"]: {"DB_PORT": "5432"}}, command="env")
