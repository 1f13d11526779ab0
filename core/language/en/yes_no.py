"""English for yes and no, as a whole answer."""

from core.language.yes_no import YesNo

WORDS = YesNo(
    yes="yes|yep|yeah|y|okay|ok|sure|approved?|go ahead|do it|send it",
    no="nope|no|n|decline|don'?t( do it| send it)?|cancel",
    everything="(to |do |send |add )?(all( of (them|those|these|it))?|them all|both( of them)?|everything)",
    courtesy="please|thanks|thank you",
)
