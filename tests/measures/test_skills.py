import pytest

from engram.events import ModelCall, OfferedSkill, SkillsOffered, ToolCall
from engram.measures.skills import Opening, opened_skills

OFFER = SkillsOffered(
    skills=[
        OfferedSkill(name=name, paths=[f"/skills/{name}", f"/home/agent/.claude/skills/{name}"])
        for name in ("retry", "retry-budget")
    ]
)
BOTH = ["retry", "retry-budget"]


def shell(command, output="text", failed=False, **arguments):
    return ToolCall(
        tool="bash", arguments=arguments, command=command, output=output, failed=failed, started=0, at=5
    )


def tool(name, failed=False, **arguments):
    return ToolCall(tool=name, arguments=arguments, output="text", failed=failed, started=0)


def names(*calls):
    return [opening.skill for opening in opened_skills([OFFER, *calls])]


@pytest.mark.parametrize(
    ("command", "opened"),
    [
        ("cat /skills/retry/SKILL.md", ["retry"]),
        ("sed -n '1,200p' \"/skills/retry-budget/SKILL.md\"", ["retry-budget"]),
        ("head -n 40 ~/.claude/skills/retry/SKILL.md | tail", ["retry"]),
        ('cat "$HOME/.claude/skills/retry/SKILL.md"', ["retry"]),
        ("cd /skills/retry && cat SKILL.md", ["retry"]),
        ("cd /skills; cat ./retry/../retry-budget/notes.md", ["retry-budget"]),
        ("cat /skills/*/SKILL.md", BOTH),
        ("cat /skills/**/*.md", BOTH),
        ("cat /skills/{retry,retry-budget}/SKILL.md", BOTH),
        ("cat < /skills/retry/SKILL.md", ["retry"]),
        ("timeout 5 python3 /skills/retry/scripts/check.py src", ["retry"]),
        ("/skills/retry/scripts/check.sh", ["retry"]),
        ("bash -lc 'cat /skills/retry/SKILL.md'", ["retry"]),
        ("grep -n jitter /skills/retry/SKILL.md", ["retry"]),
        ("ls -la /skills/retry /skills/retry/SKILL.md", []),
        ("ls /skills/retry/ | head", []),
        ("find /skills -name SKILL.md", []),
        ("grep -l jitter /skills/*/SKILL.md", []),
        ("echo cat /skills/retry/SKILL.md", []),
        ("cat > notes <<EOF\ncat /skills/retry/SKILL.md\nEOF", []),
        ("cat main.py # /skills/retry/SKILL.md", []),
        ("cat skills/retry/SKILL.md", []),
        ("cat '/skills/retry", []),
    ],
)
def test_what_a_shell_command_opens(command, opened):
    assert names(shell(command)) == opened


def test_a_loop_opens_the_skills_whose_text_it_shows():
    loop = "for f in $(find /skills -name SKILL.md); do cat $f; done"
    assert names(shell(loop, "---\nname: retry-budget\n---\n")) == ["retry-budget"]


def test_a_failed_read_is_not_opening():
    missing = "cat: /skills/retry/README.md: No such file or directory"
    assert names(shell("cat /skills/retry/README.md", missing, failed=True)) == []
    assert names(shell("cat /skills/retry/README.md; true", missing)) == []
    assert names(shell("false && cat /skills/retry/SKILL.md", "", failed=True)) == []
    assert names(tool("Read", failed=True, file_path="/skills/retry/SKILL.md")) == []


def test_a_read_counts_when_a_later_command_fails():
    assert names(shell("cat /skills/retry/SKILL.md && pytest", failed=True)) == ["retry"]
    assert names(shell("python /skills/retry/check.py", "3 problems", failed=True)) == ["retry"]


def test_the_working_folder_carries_over_for_a_skill_file_alone():
    assert names(shell("cd /skills/retry"), shell("cat SKILL.md")) == ["retry"]
    assert names(shell("cd /skills/retry && ls"), shell("cat retry.py")) == []
    assert names(shell("cat notes.md", workdir="/skills/retry")) == ["retry"]


def test_file_tools_and_skill_tools():
    assert names(tool("Read", file_path="/home/agent/.claude/skills/retry/SKILL.md")) == ["retry"]
    assert names(tool("Skill", skill="retry-budget")) == ["retry-budget"]
    assert names(tool("Skill", skill="bundled"), tool("Glob", pattern="/skills/*/SKILL.md")) == []
    assert names(tool("Write", file_path="a", content="/skills/retry/SKILL.md")) == []


def test_the_first_opening_is_kept_with_its_step():
    step = ModelCall(role="agent", model="m", started=0)
    read = shell("cat /skills/retry/SKILL.md")
    assert opened_skills([OFFER, step, step, read, step, read]) == [Opening("retry", 5, 2, "shell")]
