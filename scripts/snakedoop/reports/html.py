"""Rendering an HTML template, with every value escaped."""

from pathlib import Path

import jinja2

from snakedoop import layout
from snakedoop.files import write_text


def write_html(target: Path, template: str, **values: object) -> None:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(layout.TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["number"] = _number
    write_text(target, templates.get_template(template).render(values))


def _number(value: float) -> str:
    return f"{value:,.0f}" if value == round(value) else f"{value:,.2f}".rstrip("0").rstrip(".")
