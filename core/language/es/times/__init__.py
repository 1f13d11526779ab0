"""The pieces that Spanish time phrases are made of."""

import re

from core.language.es import time_words
from core.language.es.times import clocks, dates, repeats, spans
from core.language.es.times.tokens import tokenise
from core.language.time.pieces import TimeWords

TIMES = TimeWords(
    tokenise=tokenise,
    pieces=[*repeats.piece, *spans.piece, *dates.piece, *clocks.piece, *spans.last_resort],
    starts=re.compile("(?:a partir del?|desde|empezando) "),
    ends=re.compile("hasta "),
    runs_to=re.compile("al? "),
    joins=re.compile("(?:, )?(?P<and>y )?"),
    usual_hours=time_words.USUAL_HOURS,
)
