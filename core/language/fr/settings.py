"""French words for a person's settings."""

from core.language.setting_requests import SettingWords

_ZONE = r"(?:mon |le )?fuseau(?: horaire)?"
_HUSH = (
    r"(?:(?:pas de|plus de|aucun) (?:messages?|notifications)|heures calmes|silence"
    r"|ne (?:m'écris|me dérange|m'envoie) (?:pas|plus|rien)(?: de messages?)?)"
)
_BRIEF = r"(?:(?:un|mon|le) )?(?:résumé|point|briefing) (?:quotidien|du jour)"
_NUDGES = r"(?:les |tes )?relances"

WORDS = SettingWords(
    requests={
        "timezone <place>": [
            rf"(?:mets|règle|change|passe|définis) {_ZONE} (?:sur|à|pour|en) <place>",
            r"mon fuseau(?: horaire)? est (?:celui de )?<place>",
        ],
        "timezone": [r"quel est mon fuseau(?: horaire)?"],
        "language <language>": [
            r"(?:parle|parlez|parlons|peux[- ]tu (?:me )?parler)(?:[- ]moi)?(?: en)? <language>",
            r"(?:réponds|répondez|écris)(?:[- ]moi)? toujours en <language>",
            r"(?:change|mets|passe) (?:la |ma )?langue (?:en|sur|pour|à) <language>",
        ],
        "quiet off": [r"(?:pas d'|plus d'|désactive les )heures calmes"],
        "quiet <start>-<end>": [rf"{_HUSH} (?:entre|de) <start> (?:et|à) <end>"],
        "quiet <start>-": [rf"{_HUSH} (?:après|à partir de) <start>"],
        "quiet -<end>": [rf"{_HUSH} avant <end>"],
        "nudges off": [
            rf"(?:pas de|désactive|arrête) {_NUDGES}",
            r"(?:ne m'écris (?:pas|plus)|arrête de m'écrire) en premier",
        ],
        "nudges on": [rf"(?:ré)?active {_NUDGES}"],
        "nudges less": [r"moins de relances|écris[- ]moi moins(?: souvent)?"],
        "nudges more": [r"davantage de relances|écris[- ]moi plus souvent"],
        "brief off": [rf"(?:désactive|arrête|annule) {_BRIEF}"],
        "brief <time>": [rf"(?:envoie[- ]moi |je veux )?{_BRIEF}(?: tous les jours| chaque matin)? à <time>"],
        "home": [r"(?:fais de ceci|c'est) ma (?:discussion|conversation) principale"],
    },
    politeness=r"s'il (?:te|vous) plaît|stp|svp|merci|désormais",
    can_you=r"\bpeux[- ]tu\b",
    plea=r"plaît|stp|svp|désormais|me parler",
    hours=["une", "deux", "trois", "quatre", "cinq", "six", "sept", "huit", "neuf", "dix", "onze", "douze"],
    on_the_hour=r"heures?|h",
    morning=r"du matin",
    afternoon=r"de l'après-midi",
    night=r"du soir",
    noon=r"midi",
    midnight="minuit",
)
