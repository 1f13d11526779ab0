"""The pieces that English time phrases are made of."""

import re

from core.language.en import time_words
from core.language.en.times import clocks, dates, repeats, spans
from core.language.en.times.tokens import tokenise
from core.language.time.pieces import TimeWords

TIMES = TimeWords(
    tokenise=tokenise,
    pieces=[*repeats.piece, *spans.piece, *dates.piece, *clocks.piece, *spans.last_resort],
    starts=re.compile("(?:starting|from|as of|effective)(?: from)? "),
    ends=re.compile("(?:until|through|ending|up (?:to|until))(?: and including)? "),
    runs_to=re.compile("(?:to|-) "),
    joins=re.compile("(?:, )?(?P<and>and (?:again (?=at ))?)?"),
    usual_hours=time_words.USUAL_HOURS,
)
