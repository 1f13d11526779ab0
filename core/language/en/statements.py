"""What a remembered message's wording shows about the ones before it. These are English only."""

import re

_REFERENCE = re.compile(
    r"\W*(yes|yeah|yep|no|nope|sure|ok(ay)?|it|that|those|they|he|she|both|either|same|me too|because"
    r"|the (first|second|third|last|other|former|latter)|let'?s (do|go with|take))\b",
    re.IGNORECASE,
)
_TAKING_BACK = re.compile(
    r"\W*((no|oh|oops|sorry|wait)\W+)*(actually|correction|i meant?|make (that|it)|scratch that|on second thoughts?)\b"
    r"|\W*(no\W+wait|oops)\b",
    re.IGNORECASE,
)
_CHANGE = re.compile(
    r"\b(no longer|any ?more|instead|from now on|these days|correction|rescheduled|postponed|cancell?ed|quit|broke up"
    r"|(moved|changed|switched|updated|renamed|replaced|extended|pushed)"
    r"|(increased|decreased|improved|raised|lowered|reduced|dropped|risen|grown|gone (up|down)) (\w+ ){0,3}to)\b",
    re.IGNORECASE,
)
_PRESENT = re.compile(r"\b(now|actually|(my|our|the) new)\b", re.IGNORECASE)


def opens_with_reference(text: str) -> bool:
    """Return whether it begins as "Yes, the second" or "She is 40" do."""
    return bool(_REFERENCE.match(text.replace("’", "'")))


def takes_back(text: str) -> bool:
    """Return whether it begins as "Sorry, make that Friday" does."""
    return bool(_TAKING_BACK.match(text))


def tells_of_change(text: str) -> bool:
    return bool(_CHANGE.search(text)) or takes_back(text)


def stresses_present(text: str) -> bool:
    """Return whether it has a word such as "now", which is a weaker sign of a change."""
    return bool(_PRESENT.search(text))
