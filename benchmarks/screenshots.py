"""python -m benchmarks.screenshots [FOLDER]: redraws the docs' screenshots, and keeps every page's in FOLDER.

Ada lives through a scripted fortnight with a real Bethink and a scripted model.
"""

import re
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from PIL import Image

from cli import config, vault
from cli.servers.embedded import servers
from tests.standins.model import call
from tests.support.browser import DESKTOP, PHONE, chromium, signed_in
from tests.support.memory_steps import pass_time, tells
from tests.support.program import inherited
from tests.support.web_clients import Site
from tests.support.world import World

# What she says, the fact that is drawn from it, and the relations in it.
TOLD = (
    ("I live in Leeds with my partner Sam", "Ada lives in Leeds", "Sam/lives in/Leeds"),
    ("My sister Mira moved to Utrecht, haha", "Ada's sister Mira lives in Utrecht", "Mira/lives in/Utrecht"),
    (
        "I keep bees on the allotment",
        "Ada keeps bees on her allotment",
        "Bees/are kept on/Allotment,Allotment/is in/Leeds",
    ),
    (
        "Sam sells the honey at the market, thanks",
        "Sam sells the honey at the market",
        "Sam/sells/Honey,Honey/comes from/Bees,Honey/is sold at/Market",
    ),
    (
        "I work at the library with Noor",
        "Ada works at the library with Noor",
        "Noor/works at/Library,Library/is in/Leeds",
    ),
    ("Noor and I sing in a choir, lol", "Ada sings in a choir with Noor", "Noor/sings in/Choir"),
    (
        "I am learning Dutch to visit Mira, just be direct",
        "Ada is learning Dutch",
        "Dutch/is spoken in/Utrecht,Mira/teaches/Dutch",
    ),
    ("My interview is on Friday", "Ada has applied to run the library", "Interview/is at/Library"),
)
STORY = "Ada lives in Leeds with Sam, and keeps bees on an allotment. {} Her sister Mira lives in Utrecht."
NOTES = {"Hive log": "bees", "Varroa treatment": "bees, health", "Dutch verbs": "dutch", "Spring concert": "choir"}
PAGES = "chat reminders lists tasks moments vault memory concepts story persona nudges turns usage account"
OWNERS = "setup models platforms people tools schedule health"


def _play_fortnight(site, folder):
    world, ada = site.world, site.world.ada
    world.model.otherwise = lambda _: "Good to know."
    world.model.chore_answers["Thought"] = {"text": "A week away would leave the hives to Sam."}
    world.model.chore_answers["Caption"] = {"title": "Getting to Mira's", "summary": "The way to Utrecht by train."}
    for day, (said, fact, relations) in enumerate(TOLD):
        triples = [each.split("/") for each in relations.split(",")]
        graph = {
            "concepts": [
                {"name": name, "text": fact} for name in {name: 0 for one, _, other in triples for name in (one, other)}
            ],
            "relations": [dict(zip(("concept", "relation", "other"), triple, strict=True)) for triple in triples],
        }
        work = "She works at the library" + (", and sings in a choir with Noor." if day > 5 else ".")
        world.model.chore_answers["Night"] = {"story": STORY.format(work if day > 3 else ""), "changed": fact}
        tells(world, ada, said, fact=fact, extra=graph)
        for number in range(day * 5 % 4):
            ada.asks(f"What is the atomic weight of element {day + number + 1}?")
        pass_time(world, days=2 if day < 7 else 0)
    folder.mkdir()
    for title, tags in NOTES.items():
        (folder / f"{title}.md").write_text(f"---\ntags: [{tags}]\n---\nAbout {title}.\n")
    vault.add(world.runtime, folder, None)
    api = site.api(ada)
    steps = [{"text": "Look up trains"}, {"text": "Compare hotels"}, {"text": "Write the plan", "after": [1, 2]}]
    world.model.will(call("task", action="propose", goal="Plan a week in Utrecht", steps=steps), "Here is a plan.")
    ada.asks("Plan a week in Utrecht, in the background")
    for text in ("remind me at 18:00 to call Mira", "remind me every Sunday at 10am to check the hives"):
        api.post("/v1/reminders", json=dict(zip(("when", "text"), text[10:].split(" to "), strict=True)))
    ada.says("add oat milk, jam jars and sugar to the shopping list")
    world.model.will(
        "Mira lives in **Utrecht**. From Leeds, go by train through London and Rotterdam.",
        "Sam does, at the market.",
        "On **Friday**, at the library.",
    )
    for text in (
        "Where does my sister live?",
        "/pin",
        "Who sells the honey?",
        "When is my interview?",
        "remind me tomorrow at 9 to book the train",
    ):
        api.post("/v1/chat", json={"text": text})
    turn, fact = api.get("/v1/turns").json()[2]["message"]["id"], api.get("/v1/facts").json()[-2]["id"]
    return {"trace": f"turns/{turn}", "fact": f"memory/{fact}", "forget": f"memory/forget/memory/{fact}"}


def _take_screenshots(site, paths, folder):
    with chromium() as browser:
        for name, size, scheme in (("desktop", DESKTOP, "light"), ("phone", PHONE, "dark")):
            page = signed_in(browser, site.link(site.world.ada), viewport=size, color_scheme=scheme)
            for title, path in paths.items():
                page.goto(re.sub("/$", "", f"{site.url}/dashboard/{path}"))
                page.screenshot(path=folder / f"{title}-{name}.png")


def _save_docs_images(folder):
    images = Path(__file__).parent.parent / "docs" / "images"
    phones = Image.new("RGB", (3 * PHONE["width"] + 30, PHONE["height"]), "white")
    for place, title in enumerate(("chat", "fact", "trace")):
        phones.paste(Image.open(folder / f"{title}-phone.png"), (place * (PHONE["width"] + 15), 0))
    chosen = {title: Image.open(folder / f"{title}-desktop.png") for title in ("today", "concepts")}
    for title, image in (chosen | {"phone": phones}).items():
        image.convert("RGB").quantize(128).save(images / f"{title}.png", optimize=True)


def main():
    with tempfile.TemporaryDirectory() as made, ExitStack() as stack:
        home = Path(made).resolve()
        addresses = stack.enter_context(servers(config.load(inherited() | {"BETHINK_HOME": str(home / "servers")})))
        world = stack.enter_context(closing(World(home / "home", addresses.database_url, addresses.redis_url)))
        site = Site(world, stack).start()
        paths = (
            {"today": ""} | {name: name for name in f"{PAGES} {OWNERS}".split()} | _play_fortnight(site, home / "notes")
        )
        _take_screenshots(site, paths, Path(sys.argv[1]) if sys.argv[1:] else home)
        _save_docs_images(Path(sys.argv[1]) if sys.argv[1:] else home)


main()
