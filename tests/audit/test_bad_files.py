"""Nothing crashes or hangs, and what was not read is never a clean pass."""

import os
import random

import pytest

from engram.audit import syntax
from engram.audit.api import audit_folder
from engram.audit.documents import MAX_FILE_BYTES
from engram.audit.languages import GRAMMARS
from tests.audit.examples import SOLUTION, skill, write
from tests.audit.test_copies import LANGUAGES

UNREADABLE = {
    "image.png": (b"\x89PNG\r\n\x1a\n" + random.Random(0).randbytes(4000), "not text"),
    "zeros.md": (bytes(4000), "not text"),
    "huge.md": (b"a" * (MAX_FILE_BYTES + 1), "larger than the limit of 8 MB"),
    "deep.py": ("x = " + "[" * 5000 + "]" * 5000, "nested more than 200"),
    "deep.md": (skill("x = " + "(" * 5000 + "1" + ")" * 5000), "nested more than 200"),
    "broken.py": ("def ) ( :: ]] else else ,, = = class\n" * 20, "does not parse as python"),
    "latin.md": ("Un café très serré, s'il vous plaît.\n".encode("latin-1"), "not UTF-8"),
    "folder/" * 70 + "a.md": ("text", "more than 64 folders deep"),
    ".git/HEAD": ("ref", "version history"),
}


@pytest.mark.parametrize("name", UNREADABLE, ids=lambda name: name[-12:])
def test_what_is_not_read_is_listed_and_is_no_pass(tmp_path, protected, name):
    content, reason = UNREADABLE[name]
    result = audit_folder(write(tmp_path, {name: content, "fine.md": "Fine."}), protected)
    [unread] = result.unread
    assert (result.verdict, reason in unread.reason, unread.path in result.summary()) == (
        "review",
        True,
        True,
    )


def test_links_and_pipes_are_listed_and_never_followed(tmp_path, protected):
    bank = write(tmp_path / "bank", {"a/SKILL.md": "Fine.", "../outside.py": SOLUTION})
    links = {"self": "self", "a/up": "..", "out.py": "../outside.py", "gone": "nothing", "fine": "a/SKILL.md"}
    for name, target in links.items():
        (bank / name).symlink_to(target)
    os.mkfifo(bank / "pipe")
    result = audit_folder(bank, protected)
    assert {os.path.relpath(file.path, bank) for file in result.unread} == {*links, "pipe"} - {"fine"}
    assert (result.verdict, result.findings) == ("review", [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_an_encoding_hides_nothing(tmp_path, protected, encoding, newline):
    text = f"{skill(SOLUTION)}Voilà.\n"
    [finding] = audit_folder(
        write(tmp_path, {"a.md": text.replace("\n", newline).encode(encoding)}), protected
    ).findings
    assert finding.score == protected.check_text(text).findings[0].score


def test_a_name_that_is_not_text_is_shown_safely(tmp_path, protected):
    summary = audit_folder(write(tmp_path, {os.fsdecode(b"\xff\x1b[2J.py"): SOLUTION}), protected).summary()
    assert "\\xff?[2J.py" in summary


def test_a_parse_that_takes_too_long_is_given_up(protected, monkeypatch):
    monkeypatch.setattr(syntax, "PARSE_SECONDS", -1)
    result = protected.check_text(SOLUTION * 20, "slow.py")
    assert (result.verdict, "parsing it takes more" in result.unread[0].reason) == ("review", True)


def test_code_that_is_cut_and_shuffled_raises_nothing(protected):
    chance = random.Random(0)
    suffixes = [*GRAMMARS, "md", "patch", "json", "txt"]
    texts = {
        "empty.py": "",
        "empty.md": "",
        "empty.json": "",
        "comment.py": "# nothing\n",
        "deep.json": "[" * 9999,
    }
    for number in range(300):
        suffix, code = chance.choice([*LANGUAGES.items(), ("py", SOLUTION), ("py", SOLUTION)])
        words = code.split(" ")
        for _ in range(chance.randint(1, 12)):
            words.insert(chance.randrange(len(words)), words.pop(chance.randrange(len(words))))
        texts[f"{number}.{chance.choice([suffix, chance.choice(suffixes)])}"] = " ".join(words)
    assert protected.check_texts(texts).suspect_files == len(texts)
