"""The editable words in simulated_users/prompts."""

from functools import cache

import jinja2

from engram.errors import InputError
from engram.shipped_data import shipped


def render(template: str, **values: object) -> str:
    try:
        return _environment().get_template(template).render(values).strip()
    except jinja2.TemplateError as error:
        path = shipped("simulated_users") / "prompts" / template
        raise InputError(f"{path} cannot be used: {type(error).__name__}: {error}.") from None


@cache
def _environment() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(shipped("simulated_users") / "prompts", encoding="utf-8-sig"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
