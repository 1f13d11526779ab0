"""A scope's profile: the few things that every turn should know. Code writes it, from what holds now."""

from core.memory.knowledge import Knowledge, MemoryRow

_PROFILE_CATEGORIES = ("core", "relationship", "communication", "physical", "context", "preference")

_PROFILE_LENGTH = 700  # characters
_PROFILE_CONFIDENCE = 0.4


def _line(known: MemoryRow) -> str:
    """Return a memory's line. An idle scope's profile is not rewritten, so what holds only for now says when."""
    if known.category == "context":
        return f"{known.text} (as of {known.at:%Y-%m-%d}; it may have passed)"
    return known.text


def refresh(knowledge: Knowledge) -> None:
    """Rewrite a scope's profile.

    The install's is made of the owner's notes. A person's notes are recalled when they are relevant.
    """
    scope_id = knowledge.audience.own
    own = Knowledge.of_scope(knowledge.tx, scope_id, knowledge.now, knowledge.chat_id)

    def weight(known: MemoryRow) -> float:
        return known.confidence * known.strength(own.now)

    if own.tx.run("SELECT FROM install WHERE scope_id = %(id)s", id=scope_id):
        candidates = own.current("note")[::-1]
    else:
        standing = (known for known in own.current("fact", "trait") if known.category in _PROFILE_CATEGORIES)
        sure = (known for known in standing if not known.is_disputed and weight(known) >= _PROFILE_CONFIDENCE)
        candidates = sorted(sure, key=lambda known: (_PROFILE_CATEGORIES.index(known.category), -weight(known)))
    chosen = []
    left = _PROFILE_LENGTH
    for known in candidates:
        if len(_line(known)) < left:
            chosen.append(known)
            left -= len(_line(known)) + 1
    text = "\n".join(map(_line, chosen))
    for old in own.current("profile"):
        if old.text == text:
            return
        own.remove(old.id)
    if chosen:
        own.add("profile", text, [known.item for known in chosen], origin="bethink")
