"""What an agent, its model and the simulated user see of a bank."""

import json

from engram.banks.bank import load_bank
from engram.banks.listing import ListingCheck
from engram.banks.prompting import POINTER, hider
from engram.measures.skills import opened_skills
from tests.banks.examples import ADVICE, halver, play_with, write_skill
from tests.local_jobs import play
from tests.provider import Provider, Reply, bash
from tests.runs import small_task, solver


async def test_the_agent_sees_descriptions_and_opens_what_it_wants(tmp_path):
    bank = write_skill(write_skill(tmp_path / "bank", "deep/down/quokka-habits"), "unread")
    with Provider(halver) as provider:
        roles = dict.fromkeys(["agent", "user"], provider.endpoint())
        played = await play_with(small_task(tmp_path), bank, roles=roles)
    first, *later = [request for request in provider.requests if request.tools]
    assert "quokka-habits: Use when a marsupial" in first.system
    assert ADVICE not in first.raw.decode() and POINTER not in first.system
    assert ADVICE in later[0].tool_results[0]
    assert [(o.skill, o.step, o.by) for o in opened_skills(played.events)] == [("quokka-habits", 1, "shell")]
    assert (played.row.score, played.row.skills_opened, played.of_type("notice")) == (1, 1, [])
    to_the_user = [request.raw.decode().lower() for request in provider.requests if not request.tools]
    assert any("done, with the" in text for text in to_the_user)
    assert not [text for text in to_the_user if "quokka" in text or "skill" in text]


async def test_a_bank_can_be_preloaded_and_pointed_at(tmp_path):
    bank = write_skill(tmp_path / "bank")
    (bank / "quokka-habits/more.md").write_text("A further page.")
    (bank / "quokka-habits/logo.png").write_bytes(b"\x89PNG\0")
    with Provider(solver) as provider:
        settings = {"roles": {"agent": provider.endpoint()}, "preload_skills": True, "point_at_skills": True}
        played = await play_with(small_task(tmp_path), bank, **settings)
    system = provider.requests[0].system
    assert ADVICE in system and "A further page." in system and POINTER in system and "PNG" not in system
    assert played.of_type("skills_offered")[0].preloaded and not played.of_type("notice")


async def test_the_bank_is_read_only(tmp_path):
    command = "echo x > /skills/quokka-habits/SKILL.md; cat /skills/*/SKILL.md"
    with Provider([Reply(calls=[bash(command)]), Reply("Done.")]) as provider:
        roles = {"agent": provider.endpoint()}
        played = await play_with(small_task(tmp_path), write_skill(tmp_path / "bank"), roles=roles)
    output = played.of_type("tool_call")[0].output
    assert "Read-only file system" in output and ADVICE in output


async def test_the_users_own_skills_do_not_reach_the_baseline(tmp_path, monkeypatch):
    for place in (".claude/skills", ".agents/skills"):
        write_skill(tmp_path / "home" / place)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    command = f"find ~ /skills {tmp_path} -name SKILL.md 2>/dev/null; echo searched"
    with Provider([Reply(calls=[bash(command)]), Reply("Done.")]) as provider:
        played = await play(small_task(tmp_path), roles={"agent": provider.endpoint()}, point_at_skills=True)
    assert played.of_type("tool_call")[0].output.split() == ["searched"]
    assert "skill" not in provider.requests[0].raw.decode().lower()


def test_skills_that_an_agent_keeps_from_its_model_are_reported(tmp_path):
    for name in ("whole", "clipped", "absent"):
        write_skill(
            tmp_path, name, f"---\nname: {name}\ndescription: For <{len(name)}> & its kin.\n---\nText"
        )
    notices = []
    check = ListingCheck(load_bank(tmp_path).skills, notices.append)
    check.inspect(json.dumps({"messages": ["Give this chat a title."]}).encode())
    listing = "- whole: For &lt;5&gt; &amp; its\n  kin.\n- clipped: For…"
    check.inspect(json.dumps({"system": [{"text": listing}], "tools": [{"name": "bash"}]}).encode())
    check.finish()
    assert [notice.text for notice in notices] == [
        "The agent's first request left out 1 of 3 skills: absent.",
        "The agent's first request did not hold the whole description of 1 of 3 skills: clipped.",
    ]


def test_an_agent_with_no_tools_is_checked_too(tmp_path):
    notices = []
    check = ListingCheck(load_bank(write_skill(tmp_path)).skills, notices.append)
    check.inspect(b'{"messages": ["Build it."]}')
    check.finish()
    assert [notice.kind for notice in notices] == ["skills_not_listed"]


def test_hiding_spares_the_words_of_the_task():
    hide = hider(["wal-recovery", "sqlite"], "Keep the data in SQLite.")
    said = "The WAL recovery skill (`~/.claude/skills/wal-recovery/SKILL.md`) suits sqlite and db.py."
    assert hide(said) == "The [...] [...] (`[...]`) suits sqlite and db.py."
    assert hider([], "")(said) == said
