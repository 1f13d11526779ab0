"""English cues to a message's place in the conversation."""

from core.language.cues import Cues

WORDS = Cues(
    reminding=r"\b(remind(ers?|ing)?|(don'?t|do not) (let me )?forget|(ping|nudge|wake|alert|nag) me)\b",
    first_person=r"\b(i|my|we|our)\b",
    about_self=r"\b(what|when|where|who|which|remember|recall|tell me|know)\b.{0,80}\b(my|mine|about me"
    r"|(did|do|am|was|have) i|i (told|said|mentioned))\b",
    refers_back=r"^(and|but|so|why|what about|how about)\b|\b(it|that|this|these|those|they|them|he|she|him|her"
    "|above|earlier|before|again|instead|more|else|same|you said|so far|go on|continue|summari[sz]e"
    r"|recap|the (first|second|third|last|other))\b",
    asking=r"(what|who|when|where|which|how|define|explain|convert|translate)\b",
    correction=r"\W*(no\W+)?(that'?s|that is|this is|you'?re|you are) (not (right|correct|true|what i)|wrong"
    r"|incorrect)|\W*(no\W+)?(i meant|i didn'?t (mean|ask|say|want)"
    r"|you (misunderstood|forgot|got (it|that) wrong)|wrong\W*$)|\W*no\W+i (said|asked|wanted"
    "|told you)",
    bare_reference="(do|fix|change|explain|what about|and) (it|that|this|them)",
    undo=r"\W*(please )?undo( that| it)?( please)?\W*",
    choice=r"(the |option |number )?(?P<place>\w+)( one| option)?( please)?",
    places=("first|former", "second|latter", "third"),
)
