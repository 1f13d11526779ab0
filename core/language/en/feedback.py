"""English words for what people think of Bethink's manner."""

from core.language.feedback import Feedback

WORDS = Feedback(
    by_cause={
        "too playful": "(stop|no more|enough|fewer|quit)( with)?( the)? jok|not funny|be (more )?serious",
        "too curious": "(stop|quit) asking|too many questions|none of your business",
        "too gushing": "calm down|tone it down|too (enthusiastic|cheerful|much praise)|stop (gushing|flattering)",
        "too timid": "just (pick|decide|choose)|be (more )?(direct|blunt|honest)|stop hedging|don'?t just agree",
        "too doubting": "(stop|quit) (arguing|doubting|second.guessing)|just trust me|so negative",
        "laughter": r"\b(ha(ha)+|he(he)+|lol|lmao)\b|[😂🤣😄]|that'?s (funny|hilarious)",
        "feeling": r"\bi(?:'?m| am| feel) (so |really |very )?(sad|happy|excited|worried|nervous|scared"
        r"|lonely|proud)\b",
        "thanks": r"\bthank(s| you)\b",
    },
)
