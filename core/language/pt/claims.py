"""How a model says in Portuguese that it has done something, and how people ask for it."""

from core.language.claims import Claims, Deed

_NEAR = ".{0,80}?"
_TIMED = (
    "(criad|definid|agendad|programad|configurad|marcad|salv|adicionad|alterad|atualizad|adiad|cancelad"
    r"|removid|excluíd|apagad)[oa]s?\b"
)
_LISTED = r"(adicionad|acrescentad|incluíd|colocad|anotad|removid|retirad|excluíd|riscad|atualizad|criad)[oa]s?\b"
_A_REMINDER = r"(lembrete|alarme)s?\b"

WORDS = Claims(
    promises_to_remind=r"\b(vou|irei) (te |lhe |o |a )?lembr(ar|á-l[oa])\b(?! (disso|que|de que))"
    r"|\b(te|lhe) lembrarei|\blembrarei você|\b(te lembro|lembro você|lembro-te) (amanhã|hoje"
    r"|às|em \d|n[ao]|de)\b|\b(receberá|vai receber) um lembrete",
    promises_to_speak=r"\bvou (te )?(avisar|acordar)|\bte (avisarei|aviso (às|amanhã))",
    reports_a_reminder=r"\b(criei|defini|agendei|programei|configurei|marquei|coloquei|adicionei|salvei|mudei"
    rf"|alterei|adiei|cancelei|removi|excluí|apaguei)\b{_NEAR}\b{_A_REMINDER}"
    rf"|^\W*(\w+\W+)?(?<!um ){_A_REMINDER} {_TIMED}|\b(seu|teu|o) {_A_REMINDER}{_NEAR}\b(está"
    f"|foi|ficou) {_TIMED}",
    reports_a_list=r"(\b(adicionei|acrescentei|incluí|coloquei|anotei|removi|retirei|tirei|excluí|apaguei|risquei"
    r"|limpei|criei|atualizei)\b|(\b(foi|foram) "
    rf"|^\W*(\w+\W+){{0,2}}(?=\w+ (à|na|da) )){_LISTED}){_NEAR}\blista\b"
    rf"|\bagora est(á|ão) na (sua |tua )?lista|\blista\b{_NEAR}\b(foi|está) {_LISTED}",
    filler=r"\b(não (tem|há) problema|não se preocupe|sem problemas?)\b",
    hedge=r"\b(não|nenhuma?|se|quando|assim que|posso|poderia|quer|antes|ontem|me diga"
    r"|já (tinha|havia|estava|está))\b",
    afterthought=r"^((?![,;—–]| - | (para|que|de|e) ).)*(\?|\b(se|ontem|anteriormente)\b)"
    r"|\b(assim que|quando) (você )?me (disser|der)|, se (você|quiser)",
    other_sense=r"\b(vou|irei) lembrar\b(?! (você|o senhor|a senhora))",
    kept_list=r"\b(sua|tua|nossa) lista|lista de (compras|tarefas)",
    as_it_stands=r"\bestá (agendad|marcad|definid|programad)[oa]",
    request=r"\b(me (lembr|avis|acord)[ae]r?|(lembr|avis)[ae]-me)\b|\bpodes?\b.{0,10}\b(lembrar|adicionar|colocar"
    r"|remover|tirar|mudar|cancelar)|(^|[,.!?;] |\b(e|favor) )(adicion[ae]|acrescent[ae]|coloque|coloca"
    r"|põe|bota|remova|tir[ae]|risca|apague|mud[ae]|cancel[ae]|cri[ae])\b",
    remind_me=r"(?<!não )(?<!isso )\b(me (lembr|avis|acord)[ae]r?|(lembr|avis|acord)[ae]r?-me)\b"
    r"(?!,? (o que|do que|qual|como|onde|quem|quanto|por que))|\b(cri[ae]|coloca|coloque|põe) um (lembrete|alarme)",
    when=r"\b(às \d|\d+ ?h(oras?|\d\d)?\b|\d:\d\d|dia \d|(em|daqui a) \w+ (minuto|hora|dia)|de \w+[aei]r\b"
    r"|(amanhã|hoje|mais tarde|todo dia|todos os|segunda|terça|quarta|quinta|sexta|sábado|domingo)\b)",
    done=r"feito|pronto|anotado|combinado",
    setting=Deed(
        asks=r"\b(mud|alter|defin|ajust)(a|e|ar|ir)\b.{0,30}(fuso|idioma|horário de silêncio)",
        reports=r"\b(mudei|alterei|defini|ajustei|configurei|atualizei) (o )?(seu |teu )?(fuso|idioma"
        r"|horário de silêncio)"
        r"|\bfuso( horário)? (foi )?(alterado|definido|ajustado|atualizado)",
    ),
    forgetting=Deed(
        asks=r"(?<!não )\b(esque[cç][ae]|apague|apaga)\b|\bpodes? (esquecer|apagar)",
        reports=rf"\besqueci tudo\b|\b(apaguei|removi|excluí)\b{_NEAR}\bda minha memória",
    ),
    email=Deed(
        asks=r"\b(envi|mand|escrev)(a|e|ar|er)\b.{0,40}mail",
        reports=r"\b(enviei|mandei) (o|um|seu|o seu) e-?mail|^\W*(\w+\W+)?(o )?e-?mail (foi )?enviado",
    ),
    no_request=r"\W*(o que|quando|qua(l|is)|como|mostr[ae]|obrigad[oa]|traduza|escreva|explique|resuma)\b"
    r"|.*\?\s*$",
    about_reminders="lembr|alarme|avis[ae]",
    about_lists=r"lista|\b(adicion[ae]|coloca|comprar|precis\w+|acabou|sim|também)\b",
)
