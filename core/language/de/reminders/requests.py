"""How a reminder is asked for in German."""

import re

from core.language.de.times.terms import SPAN
from core.language.wording import RequestWords, spelt, written

UNTIL_DONE = (
    r"(?:so ?lange,? )?bis (?:(?:es|das) (?:erledigt|gemacht|fertig) ist|erledigt"
    r"|ich (?:(?:es|das) (?:erledigt|gemacht|getan) habe?|fertig bin))"
)
REMIND = r"er(?:r|in|rin)?inn?(?:ere|er|re)"
NOUN = "erinnerung"

_SOFTLY = r"(?: (?:bitte|mal|doch|noch|auch|einfach|kurz))*"
_NO_NAME = (
    r"(?!(?:an|ans|am|um|in|im|daran|dran|dass|heute|morgen|übermorgen|jede\w?|alle|nächste\w?|diese\w?|bitte|zu|und|ich"
    r"|gegen|bis|\w+tags?|mittwochs?|täglich|später|\d\S*)\b)"
)
_PERSON = (
    r"(?:mich|uns|alle(?! (?:\d|zwei|drei|vier|fünf|zehn|paar))"
    rf"|(?:meinen?|unseren?|die|das|den) {_NO_NAME}\w+|{_NO_NAME}@?[\w.:-]*\w)\b"
)
_PEOPLE = rf"(?P<who>{_PERSON}(?:(?:, {_PERSON}){{0,6}} und {_PERSON})?)"
_CAN_YOU = rf"(?:kannst|könntest|würdest|magst) du{_SOFTLY}|(?:können|könnten|würden) sie{_SOFTLY}"
_I_WANT = r"ich (?:möchte|will|muss|würde gerne?)(?: gerne?)?"
_A_REMINDER = (
    r"(?:(?:einen?|ne) )?(?:neue[n]? )?(?:wiederkehrende[n]? )?"
    rf"(?:(?P<time>(?:täglich|wöchentlich|monatlich|jährlich)en?) )?(?P<noun>{NOUN})(?: für mich)?"
)
_MADE = r"(?:ein)?(?:stellen|richten)|erstellen|setzen|anlegen|festlegen|machen|hinzufügen|eintragen|speichern|schicken"
_CHANGED = (
    "(?:an)?zeigen|vorlesen|prüfen|löschen|entfernen|streichen|abbrechen|stornieren|deaktivieren|ausschalten|ändern"
    "|verschieben|bearbeiten|aktualisieren|gelöscht|gesetzt|erstellt|ausmachen|abstellen|ausstellen|absagen|aufheben"
    "|beenden|stoppen|verwerfen|annullieren|zurücksetzen|ansehen|auflisten|öffnen|überprüfen"
)
# "Die Erinnerung" is one that exists, unless its time or subject comes next, and no word of a change ends the message.
_THE = r" die(?= erinnerung(?:,| für| zum| an) )(?!.* (?:um|aus|ab|zurück|später|früher)$)(?!.* (?:auf|statt|anstatt) )"
_BIDDING = "(?:e?n sie|e)?"
_INNER = r"(?P<inner>(?: [^,]+?)??)"
_CLAUSE_ENDS = r"(?=$|[,:]| (?:dass|um \w+ .*zu) )"

_FRAMES = (
    rf"{REMIND}(?:n sie|st du)?{_SOFTLY} {_PEOPLE}{_SOFTLY}(?P<nag> (?:immer wieder|so ?lange|weiter))?",
    rf"(?:{_CAN_YOU}) {_PEOPLE}{_SOFTLY}{_INNER} erinnern",
    rf"^(?P<who>mich|uns){_SOFTLY}{_INNER} erinnern",
    r"^(?!.*\b(?:mich|dich|sich|uns|euch|ich|du|wir)\b.* erinnern)"
    r"(?P<soft>(?P<inner>(?:[^,]{1,60} )?(?:an [^,]{1,80}|daran)) erinnern)(?=$|,)",
    rf"(?:vergiss nicht|denke? daran),? (?P<who>mich|uns){_SOFTLY}{_INNER} zu erinnern",
    r"(?P<noun>füge?|setze?|schreibe?) (?P<inner>.+?) (?:zu|in|auf) (?:meinen?|den|die) erinnerungen(?: hinzu)?",
    rf"{_I_WANT}{_INNER} erinnert werden",
    r"(?P<nag>nerve?) (?P<who>mich|uns)",
    rf"lass (?P<who>mich|uns){_INNER} nicht vergessen",
    rf"(?:stell|richt|leg|füg|trag|setz|plan){_BIDDING}(?: mir)?{_SOFTLY}"
    rf" {_A_REMINDER}{_INNER} (?:ein"
    rf"|an|hinzu|fest|auf){_CLAUSE_ENDS}",
    rf"(?:(?:(?:er)?stell|setz|mach|schick|send|speicher|plan|kreier|erzeug|programmier){_BIDDING}|gib|geben sie"
    r"|ich (?:brauche?|benötige|hätte gerne?|möchte))"
    rf"(?: mir)?{_SOFTLY}(?P<inner>(?: [^,]+?)??)(?:{_THE}|(?<! die)(?<!meine)(?<!diese)) {_A_REMINDER}",
    rf"(?:(?:{_CAN_YOU}|{_I_WANT})(?: mir)?{_SOFTLY} |^){_A_REMINDER}{_INNER} (?:{_MADE})",
    rf"^(?!.* (?:{_CHANGED})$){_A_REMINDER}"
    r"(?=:| (?:an|für|zum|zur|um|am|in|heute|morgen|jede\w?|dass) |,| \w+ (?-i:[a-z])\w+en )",
    r"(?P<soft>sag mir|gib mir)(?P<inner> [^,]+?) bescheid",
    r"(?P<soft>benachrichtige) (?P<who>mich|uns)",
)

_PARTICLES = (
    "ab|an|auf|aus|bei|ein|fest|fort|frei|her|herunter|heraus|hin|hoch|los|mit|nach|raus|rein|rüber|runter|teil|um|vor"
    "|vorbei|weg|weiter|zu|zurück|zusammen|bereit|fertig|sauber|statt|staub|durch|dar|über"
)
_ZU_INSIDE = written(rf"\b(?P<particle>{_PARTICLES})zu(?P<verb>\w{{3,}}n)(?=$|,| und )")
_ZU_AHEAD = written(r"\bzu (?P<verb>(?-i:[a-z])\w*(?:en|ln|rn)|tun|sein)(?=$|,| und )")
_OWN_DUTY = written(r"(?:dass? )?ich (?:noch )?(?P<task>.+n) (?:muss|soll|sollte|will|wollte|möchte)")
_THAT_IT_IS = written(r"dass? (?P<thing>.+) (?:ist|sind|stattfindet)")
_ACCUSATIVE = re.compile(r"^(?:den |(?P<own>mein|unser|ein)en )(?=[A-ZÄÖÜ][\w-]*(?: [a-zäöü]+ .+)?$|\w+$)")
_ENDS_IN_A_VERB = re.compile(r" (?!(?:morgen|oben|unten|hinten|drüben|draußen)$)[a-zäöü]+(?:en|ln|rn)$")
_IN_ITS_CASE = r"wegen (?:de[mrs]|(?:[mds]?ein|unser|ihr)e[mrs]) "
_DATIVE = written(r"^wegen (?:de[mr]|(?P<own>mein|unser|ein)e(?:m|(?P<feminine>r))) (?=(?-i:[A-ZÄÖÜ])|\w+$)")
_BORROWED = written(r"(?:(?<=einen )|(?<=\bden )|(?<=\bnen )|(?<=neuen ))reminder\b")
_ASIDES = written(rf"^(?:ein|an|hinzu|fest|{_MADE})(?:, (?:um )?|$)|\b(?:bitte|daran|dran)\b,? ?|^um (?=.*zu)")


def _tidy(subject: str) -> str:
    """Rewrite "den Müll rauszubringen" as "den Müll rausbringen", and "meinen Termin" as "mein Termin"."""
    subject = _ASIDES.sub("", subject).strip(" ,")
    if duty := _OWN_DUTY.fullmatch(subject):
        return duty["task"]
    if (fact := _THAT_IT_IS.fullmatch(subject)) and fact["thing"].split()[-1][0].isupper():
        return fact["thing"]
    task = _ZU_AHEAD.sub(r"\g<verb>", _ZU_INSIDE.sub(r"\g<particle>\g<verb>", subject))
    if task != subject or _ENDS_IN_A_VERB.search(task):
        return task
    subject = _DATIVE.sub(_in_the_nominative, subject)
    return _ACCUSATIVE.sub(lambda found: f"{found['own']} " if found["own"] else "", subject)


def _in_the_nominative(found: re.Match[str]) -> str:
    """Return "meine " for "wegen meiner ". With an adjective or a genitive's ending, "wegen" has to stay."""
    return f"{found['own']}{'e' if found['feminine'] else ''} " if found["own"] else ""


def _respell(text: str) -> str:
    """Put the German noun for the borrowed one, which alone would not show the language."""
    return _BORROWED.sub("Erinnerung", text)


REQUESTS = RequestWords(
    respell=_respell,
    polite=written(r"(?:(?:hey|hi|hallo|ok|okay|ja|nein(?=,)|ach|also|und|danke|bitte|bethink|dann|jetzt)\b[,!.:]? )*"),
    closing=written(
        r"(?:[,.!?]? (?:bitte|danke(?: dir| schön)?|dankeschön|ok|okay|ja(?=\?)))*(?:[ !?]|(?<!\d)\."
        r"|(?<=:\d\d)\.|(?<=um \d)\.|(?<=um \d\d)\.|🙏|👍|🙂)*$"
    ),
    frames=[written(rf"(?<!\S)(?<!ich )(?:{frame})(?![\w'’])[,:]?") for frame in _FRAMES],
    commands=("erinnere {}", "erinnere mich {}"),
    me=written("mich|mir|ich"),
    us=written("uns|alle"),
    nobody=written("ihn|sie|es|dich|euch|sich|ihr|du|jemanden|niemanden|nicht|mein|meine|meinen|die|das|den"),
    described=written(r"mama|papa|mutti|vati|oma|opa|\S+ .+"),
    name_joint=written(" und |, "),
    connector=written(
        rf"(?:bitte )?(?:(?={_IN_ITS_CASE})|(?:daran|dran)\b,? ?"
        r"|(?:an|ans|wegen|(?:für|fürs|zum|zur)(?!.*zu ?\w+n$))\b:? ?)"
    ),
    task=written(rf"(?P<topic>^(?:an|ans|daran,? dass|dass)\b)|\b(?:zu |(?:{_PARTICLES})zu)\w+n$"),
    tidy=_tidy,
    pointer=written(
        r"(?:an )?(?P<word>daran|dran|hieran|das|dies|diese nachricht)(?: (?:zu )?(?:tun|machen|erledigen))?"
    ),
    asks_to_be_told=written(
        r"(?:(?:nochmal|noch mal|daran|dran),? )*(?:was|wer|wen|wem|wo|wann|warum|wieso|wie|welche\w?|ob|worum|woran)\b"
        r"|nicht\b(?! zu)|(?:sehr|irgendwie|total|immer|gerade) an\b"
        r"|(?:(?:bloß|ja|besser|lieber) )?(?:nie|niemals|nicht)(?: wieder| mehr)?(?: an| ans| daran| dran|$)\b"
    ),
    quoted=written(r"(?P<lead>.*?)(?: an| daran)?[,:]? (?P<subject>[\"„].+[\"“”])"),
    second_request=written(
        rf"\b{REMIND} (?:mich|uns)\b|^und |\b(?:und|dann|außerdem),? (?:bitte )?"
        r"(?:sag|zeig|gib|schick|schreib|setz|füg|lösch|stell|spiel|such|was|wie|wer|wo|wann|warum|kannst)e?\b"
    ),
    stated=written(r" (?P<verb>ist|sind|beginnt) | (?P<noun>für|auf) "),
    books=written(r"buchen|reservieren|bestellen|kaufen|vorzubereiten|packen|lernen|karten|tickets|reservierung"),
    checks=written(r"\bob\b"),
    context=written(
        r"(?P<statement>(?:(?:ich|wir|muss) |(?:[\w.:]+ ){1,5}(?:ist|sind|hat|haben?|muss|müssen|beginnt|kommt|läuft"
        r"|geht|fährt|schließt) )[^,;!?]+?)(?:[,;.!:]| [-–—]| und| also)"
    ),
    no_context=written(
        r"^(?:was|wer|wo|wann|warum|wie|welche\w?|kannst|sag|zeig|schreib|übersetze?|merke?"
        r"|kaufe?)\b|[^\W\d]{4}\. |[\"„]"
        r"|\b(?:du|dir|dich|dein\w*|sagte?|gesagt|fragte?|wissen|erinner\w*|\w*liste|nicht|nie|kein\w*|brauche?|möchte)\b"
    ),
    gist=written(
        r"^(?:(?:ich|wir) )?(?:muss|müssen|sollte?n?|wollten?)(?: (?:noch|unbedingt|dringend|später|nachher))* "
        r"|^(?:ich habe?|wir haben) (?!.*\bge\w+$)|^(?:ist|sind|habe? ich|muss ich(?: noch)?) "
    ),
    past=written(r"\b(?:war|waren|hatte|hatten|gestern|vergessen)\b|\bhabe?n? .*\b\w*ge\w+(?:t|en)$(?<!morgen)"),
    pronoun=written(r"\b(?:ihn|sie|es|ihm|ihr|ihnen|dafür|dort|dahin)\b"),
    lead=spelt(
        rf"(?:etwa )?(?:{SPAN}|am (?:tag|(?P<eve>abend)))"
        r" (?:vor(?= \S)|bevor|(?P<last>vorher|davor|zuvor|im voraus))"
    ),
    then_task=written(r",? (?:daran|dran),? |, | (?=an (?!der |dem ))"),
    event_opening=written(
        r"(?:(?:an|für) )?(?:(?:ich habe?|wir haben|ist|habe? ich|zum|zur) )?"
        r"(?:(?:de[mnr]|die|das|(?:m?ein|unser)(?:e[mnr]?)?) )?(?P<name>)"
    ),
    called_off=written(r"\b(?:nicht|nie|kein\w*|abgesagt|verschoben|fällt|vielleicht|wenn|falls|war|waren)\b"),
    nagging=written(
        r",? (?:und )?(?:(?:nerve?|erinnere?) mich(?: (?:weiter|immer wieder))?(?P<every> alle [\w ]{1,20}?)?,?"
        rf"(?: (?:{UNTIL_DONE})|$)|{UNTIL_DONE})"
    ),
    pace=written(r"stündlich|(?:alle|jede) (?:\w+ )?(?:sek|min|st)\w*|\bab\b"),
    hedges=written(
        r"^(?:(?:nein|ne|äh|ähm|vielleicht|lieber|doch|sagen wir|ich meinte?|wie wäre es mit|(?:er|sie|es|der|das) ist"
        rf"|{REMIND} mich),? )+"
    ),
    stalling=written(r"(?:warte,? )?(?:eine|1|ne) (?:sekunde|minute)(?: bitte| noch)?\W*"),
    evening="abends",
    evening_event=written(r"(?:(?:das|unser) )?abendessen\b"),
    at="um {}",
    in_minutes="in {} Minuten",
)
