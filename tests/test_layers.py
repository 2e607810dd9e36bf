import ast

from engram.shipped_data import PACKAGE

LAYERS = [
    {"errors", "files", "shipped_data", "settings", "events", "tasks", "sandbox", "banks"},
    {"store", "gateway", "grading", "audit", "measures", "memory"},
    {"agents", "users"},
    {"trajectory"},
    {"runner", "analysis"},
    {"report"},
    {"studies"},
    {"cli", "__init__", "__main__"},
]
RANK = {part: rank for rank, layer in enumerate(LAYERS) for part in layer}


def imports():
    for path in PACKAGE.rglob("*.py"):
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((part, alias.name, path) for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module:
                yield from ((part, f"{node.module}.{alias.name}", path) for alias in node.names)


def test_imports_point_one_way():
    own = [(part, name.split(".")[1], path) for part, name, path in imports() if name.startswith("engram.")]
    assert [(path, other) for part, other, path in own if RANK.get(other, len(LAYERS)) > RANK[part]] == []
    assert not [path for part, other, path in own if {part, other} == {"runner", "analysis"}]


def test_only_the_runner_imports_ray():
    assert {part for part, name, _ in imports() if name.partition(".")[0] == "ray"} == {"runner"}
