import os
from pathlib import Path

import pytest

from engram.banks import bank as limits
from engram.banks.bank import load_bank
from engram.banks.placebo import write_placebo
from engram.errors import InputError
from engram.store.objects import hash_folder
from engram.studies.arms import copy_of, name_banks
from tests.banks.examples import ADVICE, write_skill
from tests.runs import CHECKOUT

REAL_BANK = Path(os.environ.get("ENGRAM_SHARED", CHECKOUT.parent / "shared")) / "data/bank"
needs_real_bank = pytest.mark.skipif(not REAL_BANK.is_dir(), reason="the shared data is absent")
CLEAN = "---\nname: tidy\ndescription: Use when tidying\n---\nAbove\n\n---\n\nBelow\n"


@pytest.mark.parametrize(
    ("text", "name", "description", "warning"),
    [
        (CLEAN, "tidy", "Use when tidying", None),
        (CLEAN.replace("\n", "\r\n"), "tidy", "Use when tidying", None),
        ("\n" + CLEAN.replace("name", "Name"), "tidy", "Use when tidying", None),
        (CLEAN.replace("when tidying", "a --- b"), "tidy", "Use a --- b", None),
        (CLEAN.replace("Use when", ">-\n  Use\n  when"), "tidy", "Use when tidying", None),
        (CLEAN.replace("when tidying", "when: x\n  or y"), "tidy", "Use when: x or y", "not valid YAML"),
        (CLEAN.replace("Use when tidying", "Fix issue #12"), "tidy", "Fix issue #12", "comment"),
        (CLEAN.encode("utf-8-sig"), "tidy", "Use when tidying", "byte order mark"),
        (CLEAN.encode("utf-16"), "tidy", "Use when tidying", "byte order mark"),
        (CLEAN.replace("name:", "version: 2\nname:"), "tidy", "Use when tidying", "no field version"),
        (CLEAN.replace("name: tidy", "name: no"), "no", "Use when tidying", "not its folder's"),
        (
            CLEAN.replace("name: tidy", "disable-model-invocation: true"),
            "tidy",
            "Use when tidying",
            "hides it",
        ),
        ("Above\n\n---\n\nBelow\n", "tidy", "Above", "no description"),
    ],
)
def test_skills_load_whole_as_people_write_them(tmp_path, text, name, description, warning):
    bank = load_bank(write_skill(tmp_path, "a/b/tidy", text))
    (skill,) = bank.skills
    assert (skill.name, skill.description, skill.folder) == (name, description, "a/b/tidy")
    assert skill.body == "Above\n\n---\n\nBelow\n"
    assert warning in bank.warnings[0] if warning else not bank.warnings


@needs_real_bank
def test_a_real_bank_loads_whole(tmp_path):
    copy = copy_of(REAL_BANK, tmp_path / "copy")
    assert len(copy.skills) == 29 == len(list(REAL_BANK.rglob("SKILL.md")))
    assert hash_folder(copy.path) == hash_folder(REAL_BANK)
    assert all(len(skill.description) > 50 and len(skill.body) > 1000 for skill in copy.skills)


def test_a_copy_is_laid_out_as_agents_expect(tmp_path):
    source = tmp_path / "tidy"
    (source / ".git").mkdir(parents=True)
    (source / "skill.md").write_text(CLEAN)
    (source / "run.sh").touch(mode=0o755)
    (source / "again.md").symlink_to(source / "skill.md")
    copy = copy_of(source, tmp_path / "copy")
    assert list(copy.entries) == ["tidy", "tidy/SKILL.md", "tidy/again.md", "tidy/run.sh"]
    assert os.readlink(copy.path / "tidy/again.md") == "SKILL.md"
    assert os.access(copy.path / "tidy/run.sh", os.X_OK)


def _grow(path, size):
    path.touch()
    os.truncate(path, size)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda bank: (bank / "one/SKILL.md").unlink(), "bank is empty: no folder in it has a SKILL.md"),
        (
            lambda bank: write_skill(bank, "sub/One"),
            r"Two skills are called One: .*one/SKILL.md and .*sub/One",
        ),
        (lambda bank: (bank / "one/out").symlink_to(bank.parent), "one/out is a link to .* inside the bank"),
        (lambda bank: (bank / "loop").symlink_to("loop"), "loop is a link to loop"),
        (lambda bank: _grow(bank / "big.bin", limits.MOST_BYTES), "past the limit of 32 MB; see big.bin"),
        (lambda bank: _grow(bank / "one/SKILL.md", 2**21), "SKILL.md is larger than the limit"),
        (lambda bank: _grow(bank / "one/SKILL.md", 0), "SKILL.md has no description and no text"),
        (lambda bank: [(bank / str(n)).touch() for n in range(5000)], "limit of 5,000 files"),
        (lambda bank: write_skill(bank, "/".join("d" * 70)), "more than 64 folders deep"),
    ],
)
def test_a_bad_bank_gets_a_clear_message(tmp_path, spoil, message):
    bank = write_skill(tmp_path / "bank", "one")
    spoil(bank)
    with pytest.raises(InputError, match=message):
        load_bank(bank)


def test_arms_are_named_by_the_user_or_after_their_folders():
    assert list(name_banks(["v1=a", "some/my skills/"])) == ["v1", "my-skills"]
    for given in (["a/skills", "b/skills"], ["Baseline=a"], ["../up=a"], ["x="]):
        with pytest.raises(InputError, match="--bank"):
            name_banks(given)


@pytest.mark.parametrize("real", [False, pytest.param(True, marks=needs_real_bank)])
def test_a_placebo_has_the_shape_and_size_of_its_bank_and_none_of_its_words(tmp_path, real):
    source = write_skill(write_skill(tmp_path / "bank", "group/quokka-habits"), "group/quokka-habits/inner")
    (source / "group/quokka-habits/probe.py").write_text(f"print({ADVICE!r})\n" * 9)
    (source / "group/quokka-habits/again.py").symlink_to("probe.py")
    bank = copy_of(REAL_BANK if real else source, tmp_path / "copy")
    for name in ("placebo", "again"):
        write_placebo(bank, tmp_path / name, seed=0)
    placebo = load_bank(tmp_path / "placebo")

    def shape(bank):
        return sorted((name.count("/"), Path(name).suffix, size) for name, size in bank.files.items())

    def listing_size(bank):
        return sum(len(skill.name + skill.description + skill.folder) for skill in bank.skills)

    assert shape(placebo) == shape(bank) and len(placebo.skills) == len(bank.skills)
    assert listing_size(placebo) == pytest.approx(listing_size(bank), rel=0.03)
    everything = " ".join(name + (placebo.path / name).read_text() for name in placebo.files)
    assert not [word for word in (*bank.names, "xyzzy", "probe") if word in everything]
    assert not placebo.warnings and hash_folder(placebo.path) == hash_folder(tmp_path / "again")
