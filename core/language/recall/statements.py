"""What a remembered message's wording shows about the ones before it."""

from core.language.recall.choice import wordings_of


def opens_with_reference(text: str) -> bool:
    """Return whether it begins as "Yes, the second" or "She is 40" do."""
    return any(each.opens(each.reference_opening, text) for each in wordings_of(text))


def takes_back(text: str) -> bool:
    """Return whether it begins as "Sorry, make that Friday" does."""
    return any(each.opens(each.taking_back_opening, text) for each in wordings_of(text))


def tells_of_change(text: str) -> bool:
    return any(each.has(each.change, text) or each.opens(each.taking_back_opening, text) for each in wordings_of(text))


def stresses_present(text: str) -> bool:
    """Return whether it has a word such as "now", which is a weaker sign of a change."""
    return any(each.has(each.present, text) for each in wordings_of(text))
