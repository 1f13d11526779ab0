"""Portuguese requests to keep, forget or show something."""

from core.language.memory_requests import MemoryRequests

_LAST = (
    "(o que (eu )?(acabei de (te )?(dizer|falar|escrever)|(te )?(disse|falei))|(a )?(minha )?(última mensagem"
    "|mensagem anterior))"
)
_ALL_ABOUT = "((tudo (o )?|o )que ((você |vc )?sabes?|(eu )?(te )?(disse|falei|contei)) (sobre|de) |tudo sobre )"
_OURS = "([oa]s? )?(meus?|minhas?|noss[oa]s?) "
_SPEAKING = "(me )?(respond[ae]|fal[ae]|escrev[ae])(-me| comigo)?"
_NAMING = "(me cham[ae]|cham[ae]-me)"
_LANGUAGE = "(português|inglês|alemão|espanhol|francês|italiano|russo|chinês|japonês|árabe|holandês|polonês|turco)"

WORDS = MemoryRequests(
    lead=r"(ei|ok|ah|e|por favor)\b[,!.]? ",
    remember=(
        "(lembr[ae](-[st]e)?( de)?|anot[ae]( aí)?|memoriz[ae]|guard[ae]|tenha em mente"
        "|não (se |te )?esque[cç](as?|e)( de)?(?= que )|(você )?podes? lembrar)( que "
        r"|( dis[st]o| is[st]o)?:| (?=para todos[:,]))\s*(?P<text>.+)",
        f"(anot[ae]( aí)?|memoriz[ae]) (?P<text>{_OURS}.+ é .+)",
    ),
    forget=(
        f"(esque[cç][ae]|(apague|apaga)(?= (tudo )?(o )?que ))(,? por favor,?)? ({_ALL_ABOUT}|que "
        f"|(?={_OURS}|{_LAST}|(is[st]o|tudo)$))(?P<text>.{{1,500}}?)(,? por favor)?",
    ),
    rule=(
        "(a partir de (agora|hoje)|de agora em diante|daqui (em diante|(pra|para a?) ?frente)),? "
        rf"(?P<text>((por favor|sempre|nunca|só|não) )*({_SPEAKING}|{_NAMING}|us[ae]|seja|evite)\b.{{0,150}})",
        f"(?P<text>((sempre|nunca) ({_SPEAKING} em|{_NAMING}|us[ae] (emojis?|markdown))|{_SPEAKING} sempre em"
        rf"|{_NAMING} sempre)\b.{{0,150}})",
    ),
    show="(me diga )?o que (é que )?(você |vc |tu )?(sabes?|lembras?) (sobre|de) (mim|nós)",
    polite_question=r"(você )?podes? lembrar que\b",
    also_asks=r"([.!;,:\n]|\b(e|então)\b) ?((e|agora|por favor) ){0,3}(você pode|podes|poderia"
    "|me (diga|diz|mostre|dê|dá|ajud[ae]|lembr[ae]|avis[ae]|sugira)|(sugira|sugere|recomende|escreva"
    r"|explique|traduza|faça|converta) (uma?|[oa]|algo|isso|\d+))\b",
    reminisces="",
    pointing="isso|isto",
    not_to_forget="",
    last_message=f"{_LAST}",
    all_about=f"{_ALL_ABOUT}",
    everything="tudo|mim",
    for_everyone=r"para todos\s*[:,]\s*(que )?",
    language_rule=f"((por favor|sempre|só) )*{_SPEAKING} (sempre |só )?(em )?{_LANGUAGE}(,? por favor)?",
    name_rule=rf"((por favor|sempre) )*{_NAMING} (sempre )?(de )?\w+( \w+)?",
)
