"""Templates, in which every value is escaped, and the filters that they use."""

from datetime import datetime
from functools import cache
from zoneinfo import ZoneInfo

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markdown_it import MarkdownIt
from markupsafe import Markup

from core.base.text import is_too_intricate, pluralize
from core.llm.prices import format_dollars
from core.llm.usage import describe_cost

ROOT = "/dashboard"


@pass_context
def _when(context: Context, instant: datetime, form: str = "{0:%a} {0.day} {0:%b %Y, %H:%M}") -> str:
    zone: ZoneInfo = context["zone"]
    return form.format(instant.astimezone(zone))


@pass_context
def _day(context: Context, instant: datetime) -> str:
    return _when(context, instant, "{0.day} {0:%b %Y}")


@cache
def _templates() -> Environment:
    # HTML stays text. An image would be fetched from wherever the model was told to put it.
    parser = (
        MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"]).disable("image")
    )
    templates = Environment(
        loader=ChoiceLoader([PackageLoader("web.dashboard"), PackageLoader("web", "features")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "when": _when,
        "day": _day,
        "counted": pluralize,
        "number": "{:,}".format,
        "dollars": format_dollars,
        "cost": describe_cost,
        "percent": "{:.0%}".format,
        "markdown": lambda text: text if is_too_intricate(text) else Markup(parser.render(text)),
    }
    return templates


def render(template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    """Render a shared template, such as "chat.html", or a feature's, such as "lists/lists.html"."""
    return HTMLResponse(_templates().get_template(template).render(values), status)


def problem(request: Request, status: int, error: str) -> HTMLResponse:
    """Render the page that shows an error."""
    return render("problem.html", status, status=status, error=error, is_form=request.method == "POST")
