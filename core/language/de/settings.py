"""German words for a person's settings."""

from core.language.setting_requests import SettingWords

_ZONE = r"(?:meine |die )?zeitzone"
_HUSH = (
    r"(?:keine (?:nachrichten|benachrichtigungen)(?: mehr)?|ruhezeit(?:en)?|ruhe|nicht stören|stör(?:e)? mich nicht)"
)
_WRITE = r"(?:schreib(?:e)? mir|stör(?:e)? mich)"
_BRIEF = r"(?:(?:ein|eine|mein|meine|das|die) )?(?:(?:tägliches?|tägliche) )?(?:briefing|tagesübersicht)"
_NUDGES = r"(?:die |deine )?(?:anstöße|nudges)"

WORDS = SettingWords(
    requests={
        "timezone <place>": [
            rf"(?:stelle?|setze?|ändere|aendere) {_ZONE} (?:auf|zu) <place>(?: um| ein)?",
            rf"{_ZONE} auf <place> (?:stellen|umstellen|einstellen|setzen|ändern)",
            r"meine zeitzone ist (?:jetzt )?<place>",
        ],
        "timezone": [r"(?:was|welche|wie) ist meine zeitzone"],
        "language <language>": [
            r"(?:sprich|rede?|sprechen sie)(?: bitte| ab jetzt)?(?: mit mir)?(?: auf)? <language>(?: mit mir)?",
            r"(?:antworte|schreibe?)(?: mir)?(?: bitte)? (?:immer|ab jetzt|ab sofort|nur noch) auf <language>",
            r"(?:kannst du|lass uns)(?: bitte| ab jetzt| ab sofort){0,2}(?: mit mir)?"
            r" <language>(?: mit mir)? (?:sprechen|reden)",
            r"(?:stelle?|setze?|ändere|wechsle) (?:die |meine )?sprache (?:auf|zu) <language>(?: um)?",
        ],
        "quiet off": [r"keine ruhezeit(?:en)?(?: mehr)?|ruhezeit(?:en)? aus(?:schalten)?"],
        "quiet <start>-<end>": [
            rf"{_HUSH} (?:von |zwischen )?<start>(?: bis | und | ?[-–] ?)<end>",
            rf"{_WRITE} (?:nicht )?zwischen <start> und <end> nicht",
            rf"{_WRITE} nicht zwischen <start> und <end>",
        ],
        "quiet <start>-": [
            rf"(?:{_HUSH}|{_WRITE} nicht(?: mehr)?) (?:nach|ab) <start>(?: mehr)?",
            rf"(?:nach|ab) <start>(?: bitte)? {_HUSH}",
            rf"{_WRITE} (?:nach|ab) <start> nicht(?: mehr)?",
        ],
        "quiet -<end>": [rf"(?:{_HUSH}|{_WRITE} nicht) vor <end>", rf"vor <end>(?: bitte)? {_HUSH}"],
        "nudges off": [
            rf"keine {_NUDGES}(?: mehr)?|{_NUDGES} aus(?:schalten)?|schalte? {_NUDGES} (?:aus|ab)",
            r"schreibe? (?:mir|mich) nicht (?:mehr )?(?:von dir aus|von selbst|zuerst|ungefragt)(?: an)?",
        ],
        "nudges on": [rf"{_NUDGES} (?:an|einschalten)|schalte? {_NUDGES} (?:wieder )?(?:ein|an)"],
        "nudges less": [rf"weniger {_NUDGES}|(?:schreibe? mir|melde? dich) seltener"],
        "nudges more": [rf"mehr {_NUDGES}|(?:schreibe? mir|melde? dich) öfter"],
        "brief off": [rf"keine? {_BRIEF} mehr|{_BRIEF} aus(?:schalten)?"],
        "brief <time>": [
            rf"(?:schicke? mir |sende mir )?{_BRIEF}(?: jeden (?:tag|morgen)| täglich)? um <time>",
            rf"(?:schicke?|sende) mir (?:jeden (?:tag|morgen)|täglich) um <time> {_BRIEF}",
        ],
        "home": [r"mache? (?:das hier|dies|diesen chat) zu meinem (?:haupt|heimat)-?chat"],
    },
    politeness=r"bitte|danke|ab jetzt|ab sofort",
    can_you=r"\bkannst du\b",
    plea=r"bitte|ab jetzt|ab sofort|mit mir",
    hours=["eins?", "zwei", "drei", "vier", "fünf|fuenf", "sechs", "sieben", "acht", "neun", "zehn", "elf", "zwölf"],
    on_the_hour=r"uhr|h",
    morning=r"morgens|früh|vormittags",
    afternoon=r"nachmittags",
    night=r"abends|nachts",
    noon=r"mittags?|12 uhr mittags",
    midnight="mitternacht",
)
