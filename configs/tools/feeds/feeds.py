"""Watches the RSS and Atom feeds in feeds.txt. On demand it shows their latest entries; by schedule, what is new.

The addresses come from that file alone, so the model cannot send it anywhere else.
"""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.parse import urljoin, urlsplit
from urllib.request import Request, urlopen
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

LARGEST = 5_000_000
PATIENCE = 10
MOST_NEWS = 10  # Of one feed, in one message.
REMEMBERED = 2000


@dataclass(frozen=True)
class Entry:
    key: str
    title: str
    link: str


@dataclass(frozen=True)
class Feed:
    address: str
    title: str
    entries: tuple[Entry, ...] = ()
    fault: str = ""


def children(element: Element, *names: str) -> list[Element]:
    """By name, in any namespace."""
    return [child for child in element if child.tag.rpartition("}")[2] in names]


def text_of(element: Element, *names: str) -> str:
    return next(filter(None, (" ".join("".join(each.itertext()).split()) for each in children(element, *names))), "")


def entry_of(item: Element, address: str) -> Entry:
    links = (each.get("href") for each in children(item, "link") if each.get("rel", "alternate") == "alternate")
    link = next(filter(None, links), "") or text_of(item, "link")
    title = text_of(item, "title")[:200] or "Untitled"
    return Entry(text_of(item, "id", "guid") or link or title, title, link and urljoin(address, link))


def fetch(address: str) -> Feed:
    host = "a line of feeds.txt"  # A private feed's whole address is its password.
    try:
        host = urlsplit(address).hostname or host
        if not address.startswith(("http://", "https://")):
            return Feed(address, host, fault="its address must start with http:// or https://")
        with urlopen(Request(address, headers={"User-Agent": "Bethink feeds"}), timeout=PATIENCE) as response:
            root = ElementTree.fromstring(response.read(LARGEST).lstrip())
        if root.tag.rpartition("}")[2] not in ("rss", "feed", "RDF"):
            raise ValueError(root.tag)
        channel = next(iter(children(root, "channel")), root)
        items = children(channel, "item", "entry") or children(root, "item")
        return Feed(address, text_of(channel, "title")[:200] or host, tuple(entry_of(item, address) for item in items))
    except OSError as error:
        return Feed(address, host, fault=str(getattr(error, "reason", error)))
    except (ElementTree.ParseError, HTTPException, ValueError, LookupError):
        return Feed(address, host, fault="it is not an RSS or Atom feed")


def section(feed: Feed, entries: list[Entry], most: int) -> str:
    lines = [f"• {entry.title} {entry.link}".strip() for entry in entries[:most]]
    more = [f"and {len(entries) - most} more"] if len(entries) > most else []
    return "\n".join([feed.title, *lines, *more]) if entries else ""


def unreadable(feed: Feed) -> str:
    return f"Could not read {feed.title}: {feed.fault}"


def latest(feeds: list[Feed], about: str, count: int) -> list[str]:
    sections = []
    for feed in feeds:
        entries = [entry for entry in feed.entries if about.casefold() in f"{feed.title} {entry.title}".casefold()]
        sections.append(unreadable(feed) if feed.fault else section(feed, entries[:count], count))
    return sections


def news(feeds: list[Feed], file: Path) -> list[str]:
    """Report what is new. A feed's first reading only notes what is there, and one that fails is mentioned once."""
    before = json.loads(file.read_text()) if file.exists() else {"seen": {}, "failing": []}
    seen = {feed.address: before["seen"][feed.address] for feed in feeds if feed.address in before["seen"]}
    sections = []
    for feed in feeds:
        if feed.fault:
            sections.append("" if feed.address in before["failing"] else unreadable(feed))
            continue
        if feed.address in seen:
            known = set(seen[feed.address])
            sections.append(section(feed, [entry for entry in feed.entries if entry.key not in known], MOST_NEWS))
        keys = dict.fromkeys([*(entry.key for entry in feed.entries), *seen.get(feed.address, [])])
        seen[feed.address] = list(keys)[: len(feed.entries) + REMEMBERED]
    draft = file.with_suffix(".new")
    draft.write_text(json.dumps({"seen": seen, "failing": [feed.address for feed in feeds if feed.fault]}))
    draft.replace(file)
    return sections


def main() -> None:
    call = json.loads(sys.stdin.readline())
    lines = map(str.strip, Path("feeds.txt").read_text(encoding="utf-8-sig", errors="replace").splitlines())
    addresses = dict.fromkeys(line for line in lines if line and not line.startswith("#"))
    with ThreadPoolExecutor(8) as pool:
        feeds = list(pool.map(fetch, addresses))
    if call["trigger"] == "demand":
        sections = latest(feeds, call["arguments"].get("about", ""), int(call["arguments"].get("count", 5)))
        nothing = "No entries were found." if feeds else "No feeds are listed in this tool's feeds.txt yet."
    else:
        sections, nothing = news(feeds, Path(call["state"], "seen.json")), ""
    print(json.dumps({"result": "\n\n".join(filter(None, sections)) or nothing}))


if __name__ == "__main__":
    main()
