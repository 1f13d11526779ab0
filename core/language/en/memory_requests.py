"""English requests to keep, forget or show something."""

from core.language.memory_requests import MemoryRequests

_LAST = "(what i (just )?(said|told you|wrote)|(my|the|that) (last|previous) message|i (just )?said that)"
_ALL_ABOUT = "((everything|all|what) (i (said|told you) |you know )?about |about )"
_SPEAKING = "(answer|reply|respond|speak|write|talk)( to (me|us))?"
_LANGUAGE = (
    "(arabic|bengali|catalan|chinese|czech|danish|dutch|english|finnish|french|german|greek|hebrew|hindi"
    "|hungarian|indonesian|italian|japanese|korean|norwegian|persian|polish|portuguese|romanian|russian"
    "|spanish|swedish|thai|turkish|ukrainian|urdu|vietnamese)"
)
_NAMING = "(call me|address me|refer to me)"

WORDS = MemoryRequests(
    lead=r"(hey|ok|okay|oh|also|and|please|pls|(can|could|will) you)\b[,!.]? ",
    remember=(
        r"(remember|note|keep in mind|(don't|do not) forget(?= that\b))( that\b|( this)?:"
        r"| (?=(my|our|i|i'm|we) |for every(one|body)[:,]))\s*(?P<text>.+)",
    ),
    forget=(
        rf"(forget|(delete|erase)(?= \w+ (you know|i told you) about)) ({_ALL_ABOUT}|that (?!last )"
        f"|(?=my |our |{_LAST}|(this|that)$))(?P<text>.+)",
    ),
    rule=(
        f"(from now on|going forward),? (?P<text>((please|always|never|only|don't|do not|stop) )*({_SPEAKING}"
        f"|{_NAMING}|us(e|ing)|be|keep (it|your|answers|replies)|give|show|include|explain|apologi[sz]e"
        r"|(mak(e|ing) |tell(ing)? )?jok(es?|ing)|ask(ing)? (me|questions))\b.{0,150})",
        f"(?P<text>(always|never) ({_NAMING}|(answer|reply|respond)(?! (the|a|an|to (?!me|us)))"
        rf"|{_SPEAKING} (in |(?={_LANGUAGE}))|keep (your )?(answers|replies)|use (\w+ )?(emojis?|markdown|metric"
        r"|imperial|celsius|fahrenheit|bullet|24.hour))\b[^\n]{0,150})",
    ),
    show="(tell me )?what (do )?you (know|remember) about (me|us)",
    polite_question=r"(can|could|will) you remember that\b",
    also_asks=r"([.!;,:\n]|\b(and|so|then)\b)[^\S\n]*((and|so|then|now|please|also)\b,? ){0,4}((can|could|would"
    "|will) you|(tell|show|give|help|find|remind) (me|us)|(suggest|recommend|write|rewrite|draft"
    "|explain|summari[sz]e|translate|convert|calculate|fix|plan|list|make) (a|an|the|it|me|us|my|this"
    r"|that|these|some|something|\d+))\b",
    reminisces="(time|day|night|summer|trip|thing|place|guy|song|film|movie|book|recipe|restaurant) (when|where"
    r"|we|you|i)\b|(my|our) \w+( (to|in|from|with) \w+)?[.!]*$",
    pointing="it|that|this",
    not_to_forget="^it$",
    last_message=f"{_LAST}",
    all_about=f"{_ALL_ABOUT}",
    everything="everything|all|me|myself",
    for_everyone=r"for (everyone|everybody|all)\s*[:,]\s*(that )?",
    language_rule=f"((please|always|only) )*{_SPEAKING} (only )?(in )?{_LANGUAGE}( only| again)?(,? please)?",
    name_rule=rf"((please|always|only) )*{_NAMING} (as )?\w+( \w+)?(,? please)?",
)
