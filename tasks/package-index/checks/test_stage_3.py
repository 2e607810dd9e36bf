from support import start

from testkit import BenchCase


class Tokens(BenchCase):
    def test_the_life_of_a_token(self):
        """R3.1, R3.2, R3.6, R3.7, R3.8: made, widened, rotated and revoked."""
        root = start(self.bench)
        team = root.child(publish=["acme.*"])
        self.assertEqual([team.attempt("acme.log/1.0.0"), team.attempt("log/1.0.0")], [201, 403])
        self.assertEqual(root.regrant(team, publish=["*"]), 200)
        team = root.rotate(team, grace=0)
        self.assertEqual(team.attempt("log/1.0.0"), 201)
        root.expect(200, "DELETE", f"/tokens/{team.id}")
        self.assertEqual(team.attempt("log/2.0.0"), 401)
