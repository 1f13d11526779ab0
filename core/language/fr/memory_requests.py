"""French requests to keep, forget or show something."""

from core.language.memory_requests import MemoryRequests

_PLEASE = "(s'il (te|vous) plaît|stp|svp)"
_LAST = (
    "(ce que je (viens de (te )?(dire|raconter)|viens d'écrire|t'ai dit)|ce que j'ai dit"
    "|(mon|le) (dernier message|message précédent))"
)
_ALL_ABOUT = "((tout )?ce que (tu sais|je t'ai dit|j'ai dit) (sur|de|à propos de) |(tout )?ce qui concerne |tout sur )"
_SPEAKING = "(réponds|répondez|parle|parlez|écris)([- ](moi|nous))?"
_LANGUAGE = (
    "(français|anglais|allemand|espagnol|portugais|italien|russe|chinois|japonais|arabe|néerlandais|polonais|turc)"
)

WORDS = MemoryRequests(
    lead=rf"(hé|ok|ah|et|au fait|{_PLEASE})\b[,!.]? ",
    remember=(
        "(retiens|retenez|souviens[- ]toi|souvenez[- ]vous|rappelle[- ]toi|note|mémorise|garde en (tête|mémoire)"
        "|(n')?oublie pas(?= qu)|(peux-tu|tu peux) (retenir|noter))( bien)?( que | qu'|( ceci| ça)? ?:"
        r"| (?=(mon|ma|mes|notre|nos) |pour tout le monde ?[:,]))\s*(?P<text>.+)",
    ),
    forget=(
        f"(oubliez?|(efface|supprime)(?= (tout )?ce que (tu sais|je t'ai))) ({_ALL_ABOUT}|que |qu'"
        f"|(?=(mon|ma|mes|notre|nos) |{_LAST}|(ça|ceci|tout)$))(?P<text>.{{1,500}}?)(,? {_PLEASE})?",
    ),
    rule=(
        "(désormais|dorénavant|à partir (de maintenant|d'aujourd'hui)|à l'avenir),? (?P<text>(ne |n'|me |m'"
        rf"|tu )*({_SPEAKING}|appelle[- ]moi|(tutoie|vouvoie)[- ]moi|utilise|sois|évite)\b.{{0,150}})",
        f"(?P<text>(({_SPEAKING}) toujours en|réponds([- ]moi)? toujours|appelle[- ]moi toujours"
        r"|ne m'appelle jamais|n'utilise jamais (d'|de |les )(emojis?|markdown))\b.{0,150})",
    ),
    show="(que (sais[- ]tu|savez[- ]vous)|qu'est[- ]ce que tu sais|tu sais quoi|(dis[- ]moi )?ce que tu sais) "
    "(de|sur) (moi|nous)",
    polite_question="(peux-tu|tu peux) ",
    also_asks=r"([.!;,:\n]|\b(et|donc|alors|puis)\b) ?((et|donc|alors|puis) ){0,3}((peux|pourrais)-tu|tu peux"
    "|(dis|montre|donne|aide|trouve|rappelle|propose|fais|écris)[- ](moi|nous)"
    "|(suggère|propose|recommande|écris|explique|traduis|trouve|fais|convertis) (une?|le|la|des|ça"
    r"|\d+))\b",
    reminisces=r"(mon|ma|mes|notre|nos) \w+( (à|en|de|avec) \w+)?[ .!]*$",
    pointing="ça|ceci|cela",
    not_to_forget="",
    last_message=f"{_LAST}",
    all_about=f"{_ALL_ABOUT}",
    everything="tout|moi",
    for_everyone=r"pour (tout le monde|tous)\s*[:,]\s*(que )?",
    language_rule=f"{_SPEAKING} (toujours |seulement |uniquement )?(en )?{_LANGUAGE}(,? {_PLEASE})?",
    name_rule=r"appelle[- ]moi (toujours )?\w+( \w+)?",
)
