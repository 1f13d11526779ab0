"""Russian for asking that something be added, ticked off, removed or moved."""

from core.language.changes import Changes

WORDS = Changes(
    add="добавь(те)?|добавить|запиши|нам нуж(но|ен|на|ны)",
    tick="отметь(те)?|вычеркни(те)?|купил[аи]?",
    untick="сними отметку",
    remove="удали(те|ть)?|убери(те)?|отмени(те|ть)?",
    clear="очисти(те|ть)?",
    move="перенеси(те)?|отложи(те)?",
    filler="в|из|с|на|о|про|я|мой|моего|наш|нашего|пожалуйста|ещё",
    list="спис(ок|ка|ке)",
    reminder="напоминание",
    event="событие|встречу",
    conjunction="и|потом",
    negation="не|нет|никогда|ни",
)
