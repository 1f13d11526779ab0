"""The pieces that German time phrases are made of."""

import re

from core.language.de import time_words
from core.language.de.times import clocks, dates, repeats, spans
from core.language.de.times.tokens import tokenise
from core.language.time.pieces import TimeWords

TIMES = TimeWords(
    tokenise=tokenise,
    pieces=[*repeats.piece, *spans.piece, *dates.piece, *clocks.piece, *spans.last_resort],
    starts=re.compile("(?:ab|beginnend|von|vom) "),
    ends=re.compile("bis(?: zum| zur| einschlie(?:ß|ss)lich)? "),
    runs_to=re.compile("- "),
    joins=re.compile("(?:, )?(?P<and>und )?"),
    usual_hours=time_words.USUAL_HOURS,
)
