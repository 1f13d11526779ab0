"""English words for what became of an event, and for answering a nudge."""

from core.language.follow_ups import FollowUps

_VERDICT = r"(\w+ )?(well|great|good|fine|ok(ay)?|alright|amazing|bad(ly)?|awful|terribl[ey]|disaster|wrong)\b"

WORDS = FollowUps(
    light="an?|the|my|our|your|to|of|in|on|at|for|with|and|s|new|big|first|last|day|going|seeing|birthday|b|bday",
    called_off="cancel|called (it )?off|call it off|postpon|not happening|no longer|never ?mind|fell through"
    r"|(\bis|'s) off\b|not going\b(?! (to|well))",
    pointing_back=r"^\W*(cancelled|canceled)\b|\b(it|that|they|never ?mind)\b",
    changed=r"\b(moved|postponed|pushed( back)?|rescheduled|brought forward|now|actually|instead|changed"
    r"|i meant)\b",
    outcome=rf"(went|was) (an? )?{_VERDICT}|(is|'s) (over|done)\b|\b(passed|failed|nailed|aced|smashed"
    r"|just (had|finished|got (out|back)))\b",
    how_it_went=rf"^\W*((\w+\W+)?it )?went {_VERDICT}|\b(nailed|aced|smashed) it\b",
    other_time=r"\b(last (time|year|one)|if|hope|ago)\b",
    long_events=r"\b(wedding|married|party|flight|fly|flying|trip|travell?ing|move|moving|surgery|operation"
    r"|tournament|funeral)\b",
    grief=r"funeral|memorial|cremation|burial|inquest|\bwake\b(?! up)|put (down|to sleep)",
    own_birthday=r"my (\d+\w\w )?b\S*day",
    answering=r"\W*((pretty|really|very|so|quite|not|all) )*(yes|yeah|yep|no|nope|yet|went|done|did it|good|fine"
    "|great|bad(ly)?|well|ok(ay)?|alright|amazing|awful|terribl[ey]|(nailed|aced|smashed) it|passed"
    "|failed|thanks?|cheers|oh|aww?|sure|will do|i (did|will|got|passed|failed|know|think)"
    r"|it('s| is| was| went)|that('s| is| was| would))\b",
    stop="(please )?(stop( (it|this|that|asking|(nudging|messaging|texting) me))?|unsubscribe"
    "|leave me alone)( please)?",
    less="less of (this|that|these)( please)?",
    useful="(very )?useful",
)
