"""The repository as the harness changes it between prompts."""

from pathlib import Path

from engram.errors import InputError
from engram.files import files_in, lay_over, read_text, remove, scratch_folder
from engram.studies.memory.series import Prompt, Series
from engram.tasks.workspace import git


def apply_patch(patch: Path, repository: Path) -> str | None:
    """All of it or nothing, wherever its lines have moved to. Returns why it does not apply.

    The repository's .git goes first: git would obey settings that an agent left in there.
    """
    remove(repository / ".git")
    with scratch_folder() as scratch:
        (scratch / "patch").write_text(read_text(patch).removesuffix("\n") + "\n", encoding="utf-8")
        applied = git(repository, "apply", "--unidiff-zero", "--ignore-whitespace", str(scratch / "patch"))
    return " ".join(applied.stderr.split()) if applied.returncode else None


def must_apply(patch: Path | None, repository: Path) -> None:
    if patch and (problem := apply_patch(patch, repository)):
        raise InputError(f"{patch} does not apply after the patches of the prompts before it: {problem}.")


def lay_reference_state(series: Series, subject: Path, prompt: Prompt, repository: Path) -> None:
    """The repository at the prompt's start, had every earlier prompt been answered by its reference."""
    remove(repository)
    lay_over(subject, repository)
    for earlier in series.prompts[: series.prompts.index(prompt)]:
        must_apply(series.change(earlier), repository)
        must_apply(series.reference(earlier), repository)
    must_apply(series.change(prompt), repository)


def check_against_source(series: Series, subject: Path) -> None:
    """Every patch applies in turn, and every key quotes the source as its prompt will find it."""
    with scratch_folder() as repository:
        lay_over(subject, repository)
        for prompt in series.prompts:
            must_apply(series.change(prompt), repository)
            files = set(files_in(repository))
            for point in prompt.key:
                if point.file not in files or point.quote not in (repository / point.file).read_text(
                    encoding="utf-8", errors="replace"
                ):
                    raise InputError(
                        f"{series.file}: the key of {prompt.id} quotes {point.quote!r}, which is not in "
                        f"{point.file} when that prompt starts. Correct the key, or check --repo."
                    )
            must_apply(series.reference(prompt), repository)
