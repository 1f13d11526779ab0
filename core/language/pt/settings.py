"""Portuguese words for a person's settings."""

from core.language.setting_requests import SettingWords

_ZONE = r"(?:o )?(?:meu )?fuso(?: horário)?"
_HUSH = (
    r"(?:(?:nada de|sem|não quero|nenhuma) (?:mensage(?:m|ns)|notificações)|horário de silêncio|silêncio"
    r"|não me (?:escrev[ae]s?|incomodes?|(?:mandes?|envies?) (?:mensage(?:m|ns)|nada)))"
)
_AT = r"(?:d?as? )?"
_BRIEF = r"(?:(?:um|o meu|meu|o) )?resumo (?:diário|do dia)"
_NUDGES = r"(?:os |seus )?toques"

WORDS = SettingWords(
    requests={
        "timezone <place>": [
            rf"(?:mud[ae]|defin[ae]|alter[ae]|ajust[ae]|coloque|mudar) {_ZONE} (?:para|como|em) <place>",
            r"(?:o )?meu fuso(?: horário)? é (?:o de )?<place>",
        ],
        "timezone": [r"qual é (?:o )?meu fuso(?: horário)?"],
        "language <language>": [
            r"(?:fal[ae]|vamos falar|podes? falar)(?: comigo)?(?: em)? <language>(?: comigo)?",
            r"(?:respond[ae]|escrev[ae]) sempre em <language>",
            r"(?:mud[ae]|alter[ae]|mudar) (?:o idioma|a língua|meu idioma) para <language>",
        ],
        "quiet off": [r"(?:sem|desativ[ae] o) horário de silêncio"],
        "quiet <start>-<end>": [rf"{_HUSH} (?:entre |de )?{_AT}<start> (?:e|até|às?) {_AT}<end>"],
        "quiet <start>-": [rf"{_HUSH} (?:depois|após|a partir) (?:de )?{_AT}<start>"],
        "quiet -<end>": [rf"{_HUSH} antes (?:d[eo] )?{_AT}<end>"],
        "nudges off": [
            rf"(?:chega de|desativ[ae]|sem) {_NUDGES}",
            r"(?:não me escreva|pare de me escrever) (?:primeiro|por conta própria)",
        ],
        "nudges on": [rf"ativ[ae] {_NUDGES}"],
        "nudges less": [r"menos toques|(?:me escreva|escreva-me) menos"],
        "nudges more": [r"mais toques|(?:me escreva|escreva-me) mais vezes"],
        "brief off": [rf"(?:desativ[ae]|cancel[ae]|chega de) {_BRIEF}"],
        "brief <time>": [rf"(?:me (?:mand|envi)[ae] |envi[ae]-me |quero )?{_BRIEF}(?: todos os dias)? às? <time>"],
        "home": [r"(?:use esta como|esta é) (?:a )?minha conversa principal"],
    },
    politeness=r"por favor|obrigad[oa]|a partir de agora",
    can_you=r"\bpodes? falar",
    plea=r"por favor|agora|comigo",
    hours=["uma", "duas", "três", "quatro", "cinco", "seis", "sete", "oito", "nove", "dez", "onze", "doze"],
    on_the_hour=r"horas?|h",
    morning=r"da (?:manhã|madrugada)",
    afternoon=r"da tarde",
    night=r"da noite",
    noon=r"meio[- ]dia",
    midnight="meia[- ]noite",
)
