"""Keeping something at the model's request, for wordings that the grammar does not know."""

from typing import Annotated, Literal

from pydantic import Field

from core.agent import journal
from core.agent.request import Refused, Request
from core.agent.tools import ToolOutcome, internal_tool
from core.base.audience import Origin
from core.base.i18n import N_, _
from core.base.ids import Item
from core.base.replies import Reply
from core.base.text import clip, literal
from core.chat import sources
from core.features.knowledge import forgetting, rules
from core.features.knowledge.remembering import LONGEST_NOTE, end_replaced, knowledge, replacement_note
from core.memory.knowledge import MemoryRow, words_of


@internal_tool(
    "keeps",
    titles={
        "note": N_("Keep a note"),
        "rule": N_("Follow a new rule from now on"),
        "forget": N_("Offer to forget something"),
    },
    labels={"text": N_("Text"), "replaces": N_("In place of")},
    is_harmless=lambda _context, arguments: arguments["action"] == "forget",  # That is itself a question.
    is_common=True,
    triggers=(
        "make a note",
        "keep in mind",
        "note that",
        "memorize",
        "memorise",
        "don't forget that",
        "forget",
        "correct that note",
        "delete what i told you",
    ),
    guide="Ordinary chat is remembered anyway. Use this only when asked to keep something. Write it so that it"
    " stands alone, as near to their words as you can. To forget, give a few words that it holds.",
)
def memorize(
    request: Request,
    text: str,
    action: Literal["note", "rule", "forget"] = "note",
    replaces: Annotated[str, Field(description="words of the note or fact that this corrects")] = "",
) -> ToolOutcome:
    """Keep a note or a standing rule, or forget something."""
    if action == "rule":
        return ToolOutcome("The rule is in force.", rules.add(request, text))
    if action == "forget":
        if not (question := forgetting.offer(request, text)):
            raise Refused("Nothing has those words.")
        return ToolOutcome("Nothing is erased yet. The person is shown what matches, and must confirm.", question)
    store = knowledge(request)
    so_far = journal.read(request.tx, request.batch[0].id)
    if not 0 < len(text.strip()) <= LONGEST_NOTE:
        raise Refused(f"A note takes 1 to {LONGEST_NOTE:,} characters.")
    if same := store.same_as(text, "note"):
        store.reinforce(same.id, request.sources)
        return ToolOutcome("You have that already.", drawn_from=(same.item,))
    outdated = _meant_by(request, replaces) if replaces.strip() else []
    own = [
        entry for entry in request.batch if entry.origin == "member" and entry.kind != "step"
    ]  # That is the model's.
    said = {word for entry in own for word in words_of(entry.text)}
    origin: Origin = "member" if set(words_of(text)) <= said else "outside" if so_far.is_tainted else "bethink"
    note = Item("memory", store.add("note", text, request.sources, author_id=request.asker.id, origin=origin))
    if origin != "member":
        sources.record(request.tx, note, so_far.drawn_from)
    replaced = [] if origin == "outside" else end_replaced(request, note.id, outdated)
    kept = _("I'll remember: {note}", note=literal(clip(text, 300)))
    return ToolOutcome("Kept.", Reply(kept + replacement_note(replaced), about=(note,)))


def _meant_by(request: Request, words: str) -> list[MemoryRow]:
    """Return the asker's own statement that has these words, and the fewest others."""
    install_scope = request.tx.value("SELECT scope_id FROM install")
    theirs = forgetting.speaker_ids(request)
    found = knowledge(request).with_words(words, "fact", "trait", "note")
    own = [known for known in found if known.author_id in theirs and known.scope_id != install_scope]
    if not own or not words_of(words):
        raise Refused("Nothing that they told you has those words. Give fewer, or leave `replaces` out.")
    return [min(own, key=lambda known: len(known.text))]
