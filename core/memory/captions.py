"""Says to a person, in their language, what a hit is and when it is from. The model reads `packing.label`."""

from zoneinfo import ZoneInfo

from core.base.i18n import N_, _
from core.language.time.formatting import format_local_date
from core.memory.hits import Hit

_KINDS = {
    "autobiography": N_("life story"),
    "concept": N_("concept"),
    "document": N_("note"),
    "episode": N_("episode"),
    "fact": N_("fact"),
    "gist": N_("summary"),
    "hint": N_("hint"),
    "moment": N_("pinned moment"),
    "note": N_("note"),
    "passage": N_("file"),
    "profile": N_("profile"),
    "rule": N_("rule"),
    "thought": N_("thought"),
    "trait": N_("trait"),
    "upcoming": N_("upcoming event"),
}


def kind_name(kind: str) -> str:
    return _(_KINDS.get(kind, kind))


def caption(hit: Hit, zone: ZoneInfo) -> str:
    """Return a caption such as: 9 Jan 2027, note from Ada (disputed)."""
    if hit.kind == "message":
        what = "Bethink" if hit.origin == "bethink" else hit.author or _("someone")
    elif hit.title and hit.kind in ("moment", "passage", "document", "episode", "concept"):
        what = f"{kind_name(hit.kind)} " + _('"{words}"', words=hit.title)
    elif hit.author:
        what = _("{kind} from {author}", kind=kind_name(hit.kind), author=hit.author)
    else:
        what = kind_name(hit.kind)
    marks = ", ".join(_marks(hit, zone))
    return f"{format_local_date(hit.at, zone)}, {what}" + (f" ({marks})" if marks else "")


def _marks(hit: Hit, zone: ZoneInfo) -> list[str]:
    marks = [
        hit.valid_to and _("no longer true since {date}", date=format_local_date(hit.valid_to, zone)),
        hit.replaces and _("updates what was said on {date}", date=format_local_date(hit.replaces, zone)),
        hit.is_disputed and _("disputed"),
        hit.origin == "outside" and _("unverified"),
        hit.is_archived and _("archived"),
    ]
    return [mark for mark in marks if mark]
