"""German requests to keep, forget or show something."""

from core.language.de.clauses import as_sentence
from core.language.memory_requests import MemoryRequests

_SOFT = "( (bitte|mal|doch|einfach|wieder)){0,3}"
_LAST = (
    "((das,? )?was ich (dir )?(gerade|eben|zuletzt) (gesagt|geschrieben|erzählt) habe?"
    "|(meine|die) (letzte|vorige) nachricht)"
)
_ALL_ABOUT = "(alles (über|zu|zum|zur) |(alles,? )?was (du|ich( dir)?) (über|von) |(das|die sache) mit )"
_FROM_NOW = "(ab (jetzt|sofort|heute)|von (nun|jetzt) an|(zu)?künftig|in zukunft)"
_SPEAKING = "(antworte|sprich|schreibe?|rede)( mir| mit mir| uns| mit uns)?"
_NAMING = "(nenne?|duze?|sieze?) mich"
_LANGUAGE = r"(deutsch|\w{3,12}isch)"

WORDS = MemoryRequests(
    lead=r"(hey|ok|okay|ach|und|bitte|übrigens)\b[,!.]? ",
    remember=(
        "(merke? dir|notiere?( dir)?|(kannst|könntest) du dir( bitte)? merken|behalte? im (hinter)?kopf"
        f"|(denke?|erinnere? dich) da?ran(?=,? dass )|vergiss{_SOFT} nicht(?=,? dass )){_SOFT}(( das| folgendes)?:"
        r"|,? (?=(dass|ich|wir|mein\w{0,2}|unser\w{0,2}) |für alle[:,]))\s*(?P<text>.+)",
    ),
    forget=(
        f"vergiss{_SOFT},? (?P<text>{_LAST})(,? bitte)?",
        f"lösche?{_SOFT} (?P<text>.{{1,200}}) aus deine[mr] (gedächtnis|erinnerung)",
        f"(vergiss|lösche?(?= alles,? was (du|ich))){_SOFT},? ({_ALL_ABOUT}|dass "
        rf"|(?=(mein|unser)\w{{0,2}} |{_LAST}|(das|alles)$))(?P<text>.{{1,500}}?)( (wei(ß|ss)t"
        "|(gesagt|erzählt) habe?))?(,? (bitte|wieder)){0,2}",
    ),
    rule=(
        f"{_FROM_NOW},? (?P<text>((bitte|immer|nur) )+(auf {_LANGUAGE}( antworten)?|(kurze|kürzere) antworten)[.!]*)",
        f"{_FROM_NOW},? (?P<text>((bitte|immer|nie|nur) )*({_SPEAKING}|{_NAMING}|antwortest du|benutze?|verwende"
        r"|sei|fass dich|halte? (dich|deine)|keine (emojis?|witze))\b.{0,150})",
        rf"(?P<text>({_SPEAKING}|{_NAMING}|sei|fass dich|benutze?|verwende)( bitte)? {_FROM_NOW}\b.{{1,150}})",
        rf"(?P<text>(antworte( mir)?|{_NAMING})( bitte)? (immer|nie(mals)?)\b.{{1,150}})",
        f"(?P<text>({_SPEAKING}|benutze?|verwende)( bitte)? (immer|nie(mals)?) (auf |in )?({_LANGUAGE}|emojis?"
        r"|markdown)\b.{0,150})",
    ),
    as_sentence=as_sentence,
    show="was wei(ß|ss)t du (alles |eigentlich |denn |so |schon ){0,3}((ü|ue)ber (mich|uns)|von (mir|uns))"
    "|(sag|zeig) mir,? was du über (mich|uns) wei(ß|ss)t|was hast du dir über mich gemerkt",
    polite_question="(kannst|könntest) du dir",
    also_asks=r"([.!;,:\n]|\b(und|also|dann)\b) ?((und|also|dann|bitte) ){0,3}((kannst|könntest|würdest) du"
    "|(sag|zeig|gib|hilf|such|find|erinner|schlag|empfiehl|schreib|erklär|übersetz|mach|plan|rechne"
    r"|erstell)e? (mir|mich|uns|ein\w{0,2}|das|es|etwas|was|\d+))\b",
    reminisces="",
    pointing="das|dies|es",
    not_to_forget=r"^es$|^(mein|unser)\w{0,2} .*\b(nicht|nie(mals)?)\b(?! (ist|sind|war|hat|mag)$)",
    last_message=f"{_LAST}",
    all_about=f"{_ALL_ABOUT}",
    everything="alles|mich|mir",
    for_everyone=r"für alle\s*[:,]\s*",
    language_rule=f"(bitte )?{_SPEAKING}( (bitte|immer|nur|wieder|{_FROM_NOW}))* (auf "
    f"|in )?{_LANGUAGE}( mit mir)?(,? bitte)?",
    name_rule=rf"(bitte )?nenne? mich( (bitte|immer|{_FROM_NOW}))* \w+( \w+)?",
)
