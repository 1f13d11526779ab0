"""Declares the knowledge feature."""

from functools import partial

from core import hooks
from core.base.i18n import N_
from core.feature import Feature, Help, Job, Specialist
from core.features.knowledge import (
    associate,
    autobiography,
    consolidation,
    data,
    forget_cards,
    forgetting,
    listeners,
    maintenance,
    matching,
    memorize,
    nightly,
    recall,
    remembering,
    rules,
    scheduling,
    secrets,
)
from core.routing.commands import Command

FEATURE = Feature(
    name="knowledge",
    help=Help(N_("Memory"), [N_("remember that my locker is 42"), N_("what do you know about me?")]),
    commands=[
        Command("remember", N_("[for everyone:] TEXT"), N_("Keep something word for word"), remembering.remember),
        Command("memory", N_("[WORDS|past|story]"), N_("Show what I know, how sure I am and why"), remembering.memory),
        Command("rules", "[add|edit|remove ...]", N_("List and change standing rules"), rules.rules),
        Command("forget", N_("WORDS"), N_("Erase something, and all that came from it"), forgetting.forget),
        Command("erase", "", N_("Erase everything about you"), forgetting.erase, only="in private"),
        Command("recall", N_("QUERY"), N_("Search what I remember"), recall.recall_command),
    ],
    buttons={
        "erase.yes": forgetting.confirm_erasure,
        "forget.no": forgetting.decline,
        "forget.yes": forgetting.confirm,
        "memory.page": remembering.page,
        "rule.accept": partial(rules.press, accepts=True),
        "rule.remove": partial(rules.press, accepts=False),
    },
    tools=[recall.recall, memorize.memorize, associate.associate, autobiography.autobiography],
    jobs=[
        Job(scheduling.CONSOLIDATE, consolidation.run),
        Job(scheduling.MAINTAIN, maintenance.run),
        Job(
            scheduling.NIGHTLY, nightly.run, nightly_subjects="SELECT id FROM scopes WHERE kind IN ('account', 'room')"
        ),
    ],
    intents=[matching.match],
    lookups={"secret": secrets.answer},
    specialists=[Specialist("patterns", ["introspect", "associate", "autobiography"])],
    listeners={
        hooks.TurnEnded: listeners.plan_learning,
        hooks.MessageOverheard: listeners.plan_learning_in_room,
        hooks.ReplyPosted: forget_cards.follow,
        hooks.AnswerTyped: forget_cards.answer,
        hooks.Corrected: listeners.note_correction,
        hooks.MessageEdited: listeners.follow_edit,
    },
    tables=data.TABLES,
)
