"""How reminders are listed and changed in German."""

from core.language.de.reminders.requests import NOUN, REMIND, UNTIL_DONE
from core.language.wording import ChangeWords, Form, Pick, written

_ANYHOW: tuple[Pick, ...] = ("nothing", "pointer", "time", "name")
_SOFTLY = r"(?: (?:bitte|mal|doch|lieber|wieder))*"
_CAN_YOU = rf"(?:(?:kannst|könntest|würdest) du{_SOFTLY} )?"
_DONE = "(?:erledigt|fertig|gemacht|getan)"
# "Nenn es" opens many sayings, and "nenne sie mir" asks to be told.
_A_SAYING = (
    r"(?:mir|uns|alle|so|nicht|nie|ruhig|bitte|mal|doch|lieber|wieder|nochmal|noch|nach|beim|ein|eine|einen)\b"
    r"|(?:zufall|glück|pech|schicksal|karma|liebe|magie|intuition|instinkt|fortschritt|faulheit|verrückt|altmodisch"
    r"|feierabend)(?:$|,)|.*\baber\b"
)

_FORMS = (
    Form("rename", written(rf"benenne?{_SOFTLY} (?P<rest>.+) um"), ("pointer", "name")),
    Form("rename", written(rf"benenne?{_SOFTLY} (?P<which>.+?) um (?:in|zu):? (?P<text>.+)"), ("pointer", "name")),
    Form("rename", written(rf"{_CAN_YOU}(?P<rest>.+) umbenennen"), ("pointer", "name")),
    Form("rename", written(rf"nenne? (?P<which>es|sie|das|die {NOUN}){_SOFTLY} (?!{_A_SAYING})(?P<text>.+)")),
    Form("rename", written(r"änder(?:e)? den (?:text|namen|titel) (?:in|zu|auf):? (?P<text>.+)")),
    Form("rename", written(r"änder(?:e)? den (?:text|namen|titel) (?:der|von) (?P<rest>.+)")),
    Form("nag", written(rf"(?:{REMIND} mich (?:weiter|immer wieder)|nerve? mich)(?: daran)?(?:,? {UNTIL_DONE})?")),
    Form("nag", written(rf"{REMIND} mich(?: daran)?,? {UNTIL_DONE}")),
    Form("snooze", written(r"(?:schlummern?|snoozen)(?: (?P<rest>.+))?"), _ANYHOW),
    Form("snooze", written(r"(?P<to>.{1,30}) (?:schlummern|snoozen)")),
    Form("snooze", written(rf"(?:{REMIND} mich{_SOFTLY} )?(?:nochmal|noch (?:ein)?mal|erneut) (?P<to>.+?)(?: daran)?")),
    Form(
        "snooze",
        written(rf"(?:{REMIND} mich{_SOFTLY} )?(?P<to>.{{1,40}}) (?:nochmal|noch (?:ein)?mal|erneut)(?: daran)?"),
    ),
    Form("complete", written(rf"(?:(?:ist|bin|schon|habe?(?: ich)?(?: es)?|ich habe? (?:es|das)|das ist) )*{_DONE}")),
    Form("complete", written(rf"markiere? (?P<which>.+) als {_DONE}"), _ANYHOW),
    Form("complete", written(r"(?P<which>.+?) (?:ist erledigt|als erledigt markieren|abhaken)"), ("pointer",)),
    Form("complete", written(r"hake? (?P<which>.+) ab"), ("pointer",)),
    Form("cancel", written(r"überspringe? (?P<which>.+)"), _ANYHOW, needs_day=True),
    Form("cancel", written(r"(?P<which>.+) (?:überspringen|auslassen)"), _ANYHOW, needs_day=True),
    Form("cancel", written(rf"{REMIND} mich nicht mehr(?: (?:an (?P<which>.+)|daran))?"), _ANYHOW),
    Form(
        "cancel",
        written(rf"(?:lösche?|entferne?|streiche?|storniere?){_SOFTLY} (?P<which>.+?){_SOFTLY}"),
        ("pointer", "time"),
    ),
    Form("cancel", written(rf"(?:vergiss|stoppe?|beende|deaktiviere?){_SOFTLY} (?P<which>.+)"), ()),
    Form("cancel", written(r"(?:brich|sage?|schalte?|stelle?) (?P<which>.+) (?:ab|aus)"), ()),
    Form(
        "cancel",
        written(
            rf"{_CAN_YOU}(?P<which>.+?){_SOFTLY} (?:löschen|entfernen|streichen|stornieren"
            r"|abbrechen|absagen|deaktivieren)"
        ),
        ("pointer",),
    ),
    Form("move", written(rf"(?:verschiebe?|schiebe?|verlege?){_SOFTLY} (?P<rest>.+)"), _ANYHOW, counts_on=True),
    Form("move", written(rf"{_CAN_YOU}(?P<rest>.+) (?:verschieben|verlegen)"), _ANYHOW, counts_on=True),
    Form("move", written(r"ziehe? (?P<rest>.+) (?P<sooner>vor)"), ("pointer", "time"), counts_on=True),
    Form("move", written(rf"änder(?:e)?{_SOFTLY} (?P<rest>.+)"), ("nothing", "pointer", "time"), needs_joint=True),
    Form("move", written(rf"{_CAN_YOU}(?P<rest>.+) ändern"), ("nothing", "pointer", "time"), needs_joint=True),
    Form(
        "move", written(rf"(?:stelle?|setze?) (?P<which>es|sie|das|(?:die|meine) .*{NOUN}.*?) auf (?P<to>.+?)(?: um)?")
    ),
    Form("move", written(rf"mache?(?: (?:es|das|daraus))?{_SOFTLY} (?:auf )?(?P<to>.+?)(?: daraus| draus)?")),
    Form("move", written(r"(?:(?:doch|lieber|besser|stattdessen|erst|schon) )+(?P<to>.+)")),
    Form("move", written(r"(?P<to>.{1,40}) stattdessen")),
    Form("move", written(r"(?P<to>.{1,30} (?:später|früher))")),
)

CHANGES = ChangeWords(
    forms=_FORMS,
    noun=written(rf"{NOUN}(?P<plural>en)?\b"),
    explicit=written(rf"{NOUN}|schlummer|snooze"),
    reminding=written("erinner|schlummer|snooze"),
    pointer=written(r"(?:es|sie|das|diese|die (?:letzte|uhrzeit|zeit)|meine letzte)?(?: (?:bitte|doch|lieber))*"),
    everything=written(r"(?:alle|sämtliche)\b ?"),
    filler=written(
        r"^(?:(?:die|der|das|den|dem|meinen?|mein|eine[n]?|irgendwelche|an|ans"
        r"|am(?! \w+(?:tag|woch|ende)\b| \d)|für|von|vom"
        r"|zum|zur|wegen|mit)(?: |$))+|(?:^| )(?:gesetzt|gestellt|erstellt|eingestellt)$|[,-]$"
    ),
    unread=written(
        r"\b(?:und|dann|aber|wenn|weil|außer|nicht|statt|seit|heute|morgen|gestern|woche|monat|vor|nach \d)\b|[?;]"
    ),
    elsewhere=written(r"liste\b|\b(?:e-?mails?|wecker|alarm|kalender|bestellung|konto|playlist)\b"),
    joint=written(
        r"(?:(?P<sooner>nach vorne? )|(?P<later>nach hinten ))?"
        r"(?:(?P<to>auf |bis |zu )|(?P<by>um )|(?P<either>für ))?(?P<time>.+)"
    ),
    source=written(" von "),
    contrast=written(r",? (?:(?:an)?statt|(?:und )?nicht) (?P<time>.+)"),
    instead=written(r" (?:stattdessen|(?:doch )?lieber)\b"),
    shift=written(r"(?:minuten?|stunden?|tage?) (?:später|früher)\b"),
    second_thought=written(r"(?:(?:nein|nee?|sorry|ups|halt|moment|warte|ach|ich meinte?)\b[,.!]* )+"),
    remark=written(
        r"(?:(?:ach|oh|was|echt),? )*(?:schon (?!um ).*|(?:erst|schon) .*\?[?!]*"
        rf"|\S+ jahre (?:später|früher)\W*|(?:ist )?{_DONE}\?+)"
    ),
    no_text=written(
        r"(?:(?:einfach|halt|doch|ganz|so),? )*(?:(?:wie|was)\b.*\b(?:du|dir|ihr|sie|ich|immer|vorher)\b|irgend\w+"
        r"|anders$|egal\b|(?:et)?was \w+es$)"
    ),
    text_joint=written(r" (?:in|zu):? "),
    from_now=written("in "),
    later="{} später",
    earlier="{} früher",
    minutes="{} Minuten",
    named="{} Erinnerung",
    asks_for_list=written(
        rf"(?:welche|was|wie ?viele|wann|zeige?|liste?|lies|lese|nenne?|sage?|habe?|gibt|stehen|kannst|meine|alle|öffne"
        rf"|gib mir (?:meine|alle|die)|ich (?:möchte|will) (?:meine|alle|die))\b|{NOUN}en\b"
    ),
    listing_words=written(
        r"(?:(?:welche|was|wie ?viele|wann|zeige?n?|anzeigen|liste?|auflisten|lies|lese|vorlesen|nenne?|sage?|gib|öffne"
        r"|habe?n?|gibt|stehe?n|steht|sind|ist|kannst|du|ich|wir|es|mir|uns|möchte|will|sehen|meinen?|meiner|unsere|allen?"
        r"|die|der|denn|noch|mal|bitte|so|schon|irgendwelche|aktuellen?|aktiven?|offenen?|nächsten?|anstehenden?"
        rf"|gesetzte?n?|gestellt|erstellt|eingestellt|geplant|für|von|an|auf|vor|in|{NOUN}en?)\b[,:]? ?)+"
    ),
    looks=[
        written(
            rf"(?:habe? ich|gibt es|wann ist|zeige?(?: mir)?|finde)(?: schon| noch)? (?P<which>.*{NOUN}.*?)(?: an)?"
        ),
        written(rf"(?:ist|steht) (?P<which>.+?) (?:schon )?(?:in|auf|bei) meine[nr] {NOUN}(?:en|sliste)?"),
    ],
)
