"""python -m benchmarks.conversation_picture: redraws the README's picture.

Ada writes to a real Bethink through the Telegram stand-in. It has no model, so every word of its own is the product's.
The machine needs an emoji font.
"""

import tempfile
from contextlib import ExitStack, closing
from html import escape
from pathlib import Path

from PIL import Image

from cli import config
from cli.servers.embedded import servers
from tests.support.browser import chromium
from tests.support.program import inherited
from tests.support.world import World

PICTURE = Path(__file__).parents[1] / "docs/images/conversation.png"
_STYLE = """
body{margin:0}
main{display:inline-flex;gap:10px;padding:10px;background:#fff;font:13px/1.4 sans-serif;color:#1f2328}
section{display:flex;flex-direction:column;gap:7px;width:256px;padding:12px;border-radius:12px;background:#e6edf3}
time{align-self:center;font-size:11px;color:#57606a}
p{margin:0;padding:7px 10px;border-radius:12px;white-space:pre-wrap}
.person{align-self:end;max-width:210px;background:#0969da;color:#fff}
.bethink{align-self:start;max-width:236px}.bethink p{background:#fff}
nav{display:flex;flex-wrap:wrap;gap:3px;margin-top:3px}
nav span{flex:auto;padding:3px 7px;border-radius:8px;background:#c9d7e6;font-size:12px;text-align:center}
"""


def _heard(person):
    message = person.hears()
    buttons = "".join(f"<span>{escape(label)}</span>" for label in message.buttons)
    return f'<div class="bethink"><p>{escape(message.text)}</p><nav>{buttons}</nav></div>'


def _exchange(person, text):
    person.says(text)
    return f'<p class="person">{escape(text)}</p>{_heard(person)}'


def _set_clock(world, instant):
    world.clock.set(instant)
    return f"<time>{world.clock.now():%A %H:%M}</time>"


def _converse(world):
    """Return the conversation as HTML, in three panels."""
    ada = world.ada
    panels = [
        _set_clock(world, "2027-01-12T10:15:00+00:00")
        + _exchange(ada, "remind me tomorrow at 9 to call Bo")
        + _exchange(ada, "remember that my locker is 42"),
        _set_clock(world, "2027-01-12T17:30:00+00:00") + _exchange(ada, "add milk, eggs and bread to my shopping list"),
        _set_clock(world, "2027-01-13T09:00:00+00:00") + _heard(ada) + _exchange(ada, "what do you know about me?"),
    ]
    return "".join(f"<section>{panel}</section>" for panel in panels)


def _draw(conversation):
    with chromium() as browser:
        page = browser.new_page(device_scale_factor=2)
        page.set_content(f"<style>{_STYLE}</style><main>{conversation}</main>")
        page.locator("main").screenshot(path=PICTURE)
    Image.open(PICTURE).convert("RGB").quantize(128).save(PICTURE, optimize=True)


def main():
    with tempfile.TemporaryDirectory() as made, ExitStack() as stack:
        home = Path(made).resolve()
        addresses = stack.enter_context(servers(config.load(inherited() | {"BETHINK_HOME": str(home / "servers")})))
        world = stack.enter_context(closing(World(home / "home", addresses.database_url, addresses.redis_url)))
        conversation = _converse(world.start(BETHINK_MODEL=None, OPENAI_BASE_URL=None))
    _draw(conversation)


main()
