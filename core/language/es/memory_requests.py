"""Spanish requests to keep, forget or show something."""

from core.language.memory_requests import MemoryRequests

_LAST = (
    "(lo que (te )?acabo de (decir|escribir|contar)(te)?|lo que (te )?(dije|he dicho)"
    "|(mi|el) (último mensaje|mensaje anterior))"
)
_ALL_ABOUT = (
    "((todo )?(lo que (sabes|te (dije|conté|he dicho)) )(sobre|de|acerca de) |todo (sobre|acerca de) |lo del? )"
)
_SPEAKING = "(responde|contesta|habla|escribe)(me|nos)?"
_LANGUAGE = (
    "(español|castellano|inglés|alemán|francés|portugués|italiano|ruso|chino|catalán|japonés|árabe|neerlandés"
    "|polaco|turco)"
)

WORDS = MemoryRequests(
    lead=r"(oye|ok|vale|ah|y|por favor|porfa)\b[,!.]? |[¿¡]",
    remember=(
        "(recuerda|recordá|acuérdate( de)?|ten en cuenta|anota|apunta|memoriza"
        "|no (te )?olvides( de)?(?= que )|(puedes|podrías) recordar)( que |( esto)?:"
        r"| (?=(mis?|nuestr[oa]s?) |para todos[:,]))\s*(?P<text>.+)",
    ),
    forget=(
        f"(olvida|olvídate( de)?|(borra|elimina)(?= (todo )?lo que (sabes|te)))(,? por favor,?)? ({_ALL_ABOUT}"
        f"|que |(?=(mis?|nuestr[oa]s?) |{_LAST}|(es[t]?o|todo)$))(?P<text>.{{1,500}}?)(,? por favor)?",
    ),
    rule=(
        "((a partir de|desde) (ahora|hoy)|de ahora en (adelante|más)),? (?P<text>((por favor|siempre|nunca|solo"
        f"|no) )*({_SPEAKING}|(me )?(respondas|contestes|llames)|llámame|trátame|tutéame|usa|uses|utiliza"
        r"|sé (más |muy )?(breve|concis[oa]|direct[oa]|formal))\b.{0,150})",
        f"(?P<text>(siempre {_SPEAKING} en|({_SPEAKING}|llámame) siempre"
        r"|nunca (me llames|(uses|utilices) (emojis?|markdown)|(respondas|contestes) en))\b.{0,150})",
    ),
    show="(dime )?(qué|lo que) (sabes|recuerdas) (de|sobre|acerca de) (mí|nosotros)",
    polite_question=r"¿?(puedes|podrías) recordar que\b",
    also_asks=r"¿|([.!;,:\n]|\b(y|así que|entonces)\b) ?((y|ahora|por favor) ){0,3}(puedes|podrías"
    "|(di|da|muéstra|ayúda|búsca|recuérda|avísa|haz)(me|nos)|(sugiere|sugiére|recomienda|escribe"
    r"|explica|traduce|busca|haz|convierte)(me)? (una?|el|la|algo|esto|\d+))\b",
    reminisces=r"(mis?|nuestr[oa]s?) \w+( (a|en|de|con) \w+)?[.!]*$",
    pointing="eso|esto",
    not_to_forget="",
    last_message=f"{_LAST}",
    all_about=f"{_ALL_ABOUT}",
    everything="todo|mí",
    for_everyone=r"para todos\s*[:,]\s*(que )?",
    language_rule=f"((por favor|siempre|solo) )*{_SPEAKING} (siempre |solo )?(en )?{_LANGUAGE}(,? por favor)?",
    name_rule=r"((por favor|siempre) )*llámame (siempre )?\w+( \w+)?",
)
