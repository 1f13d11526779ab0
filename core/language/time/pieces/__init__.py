"""The pieces that English time phrases are made of. Where two read the same words, the earlier one wins."""

import re

from core.language.time.pieces import clocks, dates, repeats, spans

PIECES = [*repeats.piece, *spans.piece, *dates.piece, *clocks.piece, *spans.last_resort]

STARTS = re.compile("(?:starting|from|as of|effective)(?: from)? ")
ENDS = re.compile("(?:until|through|ending|up (?:to|until))(?: and including)? ")
RUNS_TO = re.compile("(?:to|-) ")
JOINS = re.compile("(?:, )?(?:and )?")
