"""German words for secrets."""

from core.language.secrets import SecretWords

WORDS = SecretWords(
    labels={
        "phrase": "wiederherstellungs(phrase|wörter)",
        "password": r"\w{0,24}passwort|\w{0,24}kennwort|(wi-?fi|wlan|netzwerk|wpa2?)[ -]?schlüssel",
        "code": r"(\w{0,24}tür|tor|zugangs|tresor|garagen|zahlen|schloss|sicherheits|entsperr|alarm)-?(code"
        r"|kombination)|geheim(zahl|nummer)|(code|kombination) (für|fürs|vom|von|der|des) (\w+ )?(\w{0,24}tür"
        r"|\w{0,24}tor|tresors?|safes?|garage|alarm\w*|\w{0,24}schloss|spind|koffer|handy)",
        "key": "(zugangs|lizenz|produkt|wiederherstellungs)schlüssel",
        "card": r"\w{0,24}kartennummer",
    },
    statements=(
        r"(passwort|kennwort)( für \w+)? (auf|in|zu) (?P<value>[^\s,.]{4,64}) (geändert|gesetzt)",
        r"\bdass (mein|unser|das) [\w-]{0,30}(passwort|kennwort)( für \w+)? (?P<value>[^\s,.]{4,64}) (ist"
        "|lautet)",
    ),
    remark_endings=r"^[a-zäöü]{3,}(lich|isch|bar|los|end|[^n]ig)$|^[a-z]{0,4}ge\w{3,}t$|^ver\w{3,}(t|en)$",
    copulas="ist lautet war heißt heisst",
    change_verbs="ändern ändere geändert zurücksetzen",
    adverbs="jetzt nun",
    owners="mein meine unser unsere das der die",
    grammar="""
        ein eine einen dem den des im am auf aus bei für mit nach von vom zu zum zur und oder aber nicht kein
        sehr ich du es dein noch schon immer hier dort da wie mir mich uns worden ziemlich echt total leider
        wieder viel so ganz wirklich nur auch wohl eigentlich
    """,
    remarks="""
        falsch richtig sicher unsicher schwach stark lang kurz neu alt abgelaufen weg geheim leer einfach
        ungültig kompliziert vergessen gesperrt geändert erforderlich wichtig kaputt egal korrekt schlecht gut
        blöd doof dumm bescheuert entfallen verloren gestohlen bekannt unbekannt leicht schwer gleich anders
        dasselbe nötig futsch
    """,
    units="zeichen stellen ziffern tage",
    asking="was wie welches sag sage zeig zeige nenn welche verrat verrate gib",
    courtesies="bitte mir nochmal neue neues kannst sagen zeigen nennen geben lautete denn gleich mal",
    about="warum wieso wann wo wer ein eine nicht und oder",
)
