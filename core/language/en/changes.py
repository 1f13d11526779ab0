"""English for asking that something be added, ticked off, removed or moved."""

from core.language.changes import Changes

WORDS = Changes(
    add="add|put|we need|we're out of",
    tick="(tick|check|cross)( off)?|(i|we)( have|'ve)? (got|bought)|done",
    untick="untick|uncheck",
    remove="remove|delete|cancel|drop|scrap|get rid of",
    clear="clear|empty",
    move="move|reschedule|postpone|push|shift|snooze",
    filler="the|an?|my|our|some|to|on(to)?|from|off|of|for|about|until|is|please|also|now|(can|could|would) you",
    list="list",
    reminder="reminder",
    event="event|appointment|calendar",
    conjunction="and|then",
    negation=r"not?|never|\w+n't|dont|unless",
)
