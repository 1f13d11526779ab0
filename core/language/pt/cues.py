"""Portuguese cues to a message's place in the conversation."""

from core.language.cues import Cues

WORDS = Cues(
    reminding=r"\b(lembr[ae]-(me|nos)|(me|nos) (lembr[ae]r?|avis[ae]r?|acord[ae])|lembrar-me|lembretes?"
    r"|avis[ae]-me|não (se |te |me deix[ae] )?esque[cç]\w+)\b",
    first_person=r"\b(eu|me|mim|meus?|minhas?|noss[oa]s?|sou|estou|tenho|vou|moro|temos|posso|devo)\b",
    about_self=r"\b(que|quando|onde|quem|qua(l|is)|como|lembra|sabes?|diga)\b.{0,80}\b(meus?|minhas?|mim"
    r"|eu (te )?(disse|falei|moro|tenho))\b",
    refers_back=r"^(e|mas|então|por ?qu[eê]|que tal)\b|\b([dn]?(isso|isto|aquilo|ess[ea]s?|el[ea]s?)|acima|antes"
    r"|anterior|de novo|novamente|mais|mesm[oa]|você disse|continu[ae]|resum\w+"
    r"|[oa] (primeir[oa]|segund[oa]|terceir[oa]|últim[oa]|outr[oa]))\b",
    asking=r"(o que|quem|qua(l|is)|quant[oa]s?|onde|por que|explique|traduza)\b",
    correction=r"\W*(não\W+)?((isso|isto) (não (é|está) (certo|correto|verdade|o que)"
    "|(está|tá|é) (errado|incorreto))|não (é|foi|era) (isso|o que)|(eu )?quis dizer"
    r"|(você |vc )?(entendeu errado|se enganou|não entendeu)|você errou|((está|tá) )?errado\W*$)"
    r"|\W*não\W+eu (disse|pedi|perguntei|falei)",
    bare_reference="(faça|faz|corrija|corrige|conserta|mude|muda|explique|explica|e) (isso|isto)",
    undo="(por favor,? )?(desfazer|desfaça|desfaz)( isso)?(,? por favor)?",
    choice=r"(o |a )?(opção |número )?(?P<place>\w+)( opção)?(,? por favor)?",
    places=("primeir[oa]", "segundo|segunda", "terceir[oa]"),
    off="fim|parar|terminar|desligar|desativar",
    duration=r"(\b(durante|por) )?\b(?P<number>\d{1,4}) ?(minutos?|(?P<hours>horas?))\.?$",
)
