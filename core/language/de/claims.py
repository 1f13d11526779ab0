"""How a model says in German that it has done something, and how people ask for it."""

from core.language.claims import Claims, Deed

_NEAR = ".{0,80}?"
_YOU = "(dich|euch|sie)"
_TIMED = (
    "(gesetzt|gestellt|eingerichtet|erstellt|angelegt|eingetragen|eingestellt|gespeichert|geplant|hinzugefügt"
    r"|verschoben|geändert|aktualisiert|gelöscht|entfernt|storniert)\b"
)
_LISTED = (
    "(hinzugefügt|gesetzt|geschrieben|eingetragen|aufgenommen|notiert|ergänzt|entfernt|gestrichen|gelöscht"
    r"|geleert|abgehakt|aktualisiert|umbenannt|erstellt|angelegt)\b"
)
_A_LIST = r"(liste|einkaufszettel)\b"
_SETTING = r"\b(zeitzone|ruhezeit(en)?|briefing|(deine|die) sprache)\b"
_RESET = r"(gesetzt|(um|ein)?gestellt|geändert|aktualisiert|(aus|ein)geschaltet)\b(?! (werden|wird|hast))"
_DID = r"(\b(ich habe?|habe? ich|wurden?|(ist|sind) (jetzt|nun))\b)"
_MAIL = r"\b(e-?)?mail\b"
_SENT = r"(gesendet|(ab)?geschickt|verschickt|versendet|versandt|abgesendet|raus)\b(?! (werden|wird|hast))"

WORDS = Claims(
    promises_to_remind=rf"\b(ich erinnere|erinnere ich) {_YOU}\b|\b(ich werde|werde ich) {_YOU}{_NEAR}\berinnern"
    rf"|\bdu (bekommst|erhältst){_NEAR}eine erinnerung|\bdu wirst{_NEAR}\berinnert"
    rf"|^\W*(\w+, )?ich\b{_NEAR} und erinnere {_YOU}\b",
    promises_to_speak=rf"\bich (wecke|benachrichtige) {_YOU}\b|\bich (sage?|gebe) dir{_NEAR}bescheid"
    r"|\bich melde mich (morgen|heute|um \d|in \d)",
    reports_a_reminder=rf"\b(erinnerung|wecker)\b(?![^,]{{0,80}}\b(wird|werden)\b){_NEAR}\b{_TIMED}(?! (werden|wird"
    rf"|hast))|\bich habe{_NEAR}\berinnerungen\b{_NEAR}\b{_TIMED}"
    r"|\b(deine|die) erinnerung steht"
    rf"|^\W*(\w+\W+)?erinnerung für{_NEAR}\b(ist aktiv|steht)\b",
    reports_a_list=rf"{_A_LIST}(?![^,]{{0,80}}\b(wird|werden)\b){_NEAR}\b{_LISTED}(?! (werden|wird|hast))"
    r"|\b(steht|stehen|ist|sind) (jetzt|nun)( \w+)? auf (deiner|eurer|ihrer|der|dem"
    rf"|deinem) [\w-]*{_A_LIST}"
    rf"|\bich (füge|setze)\b{_NEAR}{_A_LIST}|^\W*(erledigt|fertig|hinzugefügt)\b{_NEAR}\b(zur"
    rf"|auf) [\w -]{{0,30}}{_A_LIST}",
    filler=r"\b(kein problem|keine sorge)\b",
    hedge=r"\b(nicht|nichts|kein\w{0,2}|wenn|falls|sobald|ob|kann|kannst|könnte|soll|würde|möchtest|bereits|schon"
    r"|vorhin|gestern|sag mir|du hast|hast du)\b",
    afterthought=r"^((?![,;—–]| - | (an|und) ).)*(\?|\b(nicht|bereits|schon)\b)"
    r"|, (sobald|(wenn|falls) du (mir|willst|magst|möchtest))\b",
    other_sense=r"^\W*(jede|diese|eine|die) erinnerung (an (de[nrm]|die|das)|hat|ist i[mn])\b"
    r"|\b(dich|euch|sie) (nur |kurz )?daran, dass",
    kept_list=r"\b(dein|eur|unser|ihr)\w{0,2} [\w -]{0,30}liste|einkaufs(liste|zettel)|to-?do-?liste",
    as_it_stands=r"\b(gesetzt|gestellt|geplant|eingestellt|eingerichtet)\b",
    request=r"(^|[,.!?;] |\b(und|bitte|dann) )(erinner|weck|füg|setz|stell|pack|trag|nimm|streich|lösch|entfern"
    r"|verschieb|änder|hak)e?\b|\b(kannst|könntest|würdest) du\b.{0,100}\b(erinnern|wecken|hinzufügen"
    r"|setzen|stellen|schreiben|streichen|löschen|verschieben|ändern)\b"
    r"|\bschreibe?\b.{0,80}\bauf\b.{0,30}(liste|zettel)"
    r"|\b(erinnerst|weckst) du (mich|uns)\b",
    remind_me=r"\b((erinnere?|wecke?|(erinnerst|weckst) du) (mich|uns)\b(?<!ich erinnere mich)(?<!ich erinner mich)"
    r"(?!.{0,30}(\bnicht mehr|\b(was|wer|wo|wie|warum|wann|welche\w?)\b))|du (mich|uns)\b.{0,80}\b(erinnern|wecken)\b"
    r"|(stell|setz|erstell|mach)e?\b.{0,30}\b(eine erinnerung|einen wecker))",
    when=r"\b((um|in|am|für|gegen) \d|\d[:.]\d\d|\d+ uhr|in \w+ (minute|stunde|tag|woche)|zu \w+en\b|\w+zu\w+en\b"
    r"|((über)?morgen|heute|später|nachher|jede[nr]?|nächste[n]?|(mon|diens|donners|frei|sams|sonn)tag|mittwoch)\b)",
    done=r"erledigt|fertig|notiert|ist notiert",
    setting=Deed(
        asks=rf"\b(stell|setz|änder|wechs|schalt)\w*\b.{{0,30}}{_SETTING}|{_SETTING}.{{0,40}}(stellen|ändern|setzen)",
        reports=rf"{_DID}{_NEAR}{_SETTING}{_NEAR}\b{_RESET}|{_SETTING} {_DID}{_NEAR}\b{_RESET}"
        rf"|^\W*(\w+\W+)?zeitzone (auf \S+ )?{_RESET}",
    ),
    forgetting=Deed(
        asks=r"\b(vergiss(?! (es|nicht)\b)|lösche?)\b|\b(kannst|könntest) du\b.{0,80}\b(vergessen|löschen)",
        reports=rf"\b(ich habe?|habe? ich) (jetzt |nun )?(alles|das|es)\b(?!.*\b(leider|ganz"
        rf"|glatt)\b){_NEAR}\bvergessen\b(?!,? zu)"
        r"|aus meine[mr] (gedächtnis|erinnerung) (gelöscht|entfernt|gestrichen)\b(?! werden)"
        rf"|\bich habe? alles,? (über|zu|was ich){_NEAR}\bgelöscht",
    ),
    email=Deed(
        asks=r"\b(schick|send|schreib)e?\b.{0,40}mail\b|mail\b.{0,60}\b(schicken|senden|schreiben)\b|^maile? ",
        reports=rf"\b(ich habe?|habe? ich)\b{_NEAR}{_MAIL}{_NEAR}\b{_SENT}"
        rf"|^\W*(\w+\W+)?((die|deine) )?{_MAIL}( an \w+)? ((wurde|ist|habe ich) )?((an \w+|jetzt|soeben) )?{_SENT}",
    ),
    no_request=r"\W*(hast|habe? ich|ist|sind|was|wann|welche\w?|wer|wo|warum|wie|zeige?|danke|übersetze?"
    r"|schreibe?|formuliere?|erkläre?|fasse?)\b|.*\?\s*$",
    about_reminders="erinner|weck",
    about_lists=r"liste|zettel|\b(füge?|hinzu|streiche?|kaufen|gekauft|brauchen?|ja|auch|noch)\b",
)
