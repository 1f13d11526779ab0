"""What German questions and statements show to recall."""

from core.language.recall.wording import PeriodWords, Wording

WORDS = Wording(
    language="de",
    function_words="""
        der die das den dem des ein eine einen einem einer und oder aber von vom zu zum zur im in am an auf aus bei
        mit nach für über um vor seit ist sind war bin bist hat habe hab hast haben hatte wird werden wurde kann muss
        soll nicht kein keine ich mein meine meinen meinem meiner mir mich wir uns unser unsere du dein deine dir dich
        er sie es ihr ihre sein seine sich was wer wen wem wann wo wie warum welche welcher welches welchen welchem
        dass wenn als auch noch schon nur sehr
    """,
    everyday_words="""
        abend alle alles also alt andere antwort bald besser bitte bisschen bleiben brauchen brauche da danke dann
        denken denke diese dieser dieses doch dort einfach ende erinnern erinnere erste etwas finden frage fragen ganz
        geben gibt gehen geht gehe gemacht gemerkt genau gerade gern gerne gesagt gestern gleich groß gut gute guten
        hallo heißt helfen heute hier hilfe immer ja jahr jetzt klar klein kommen kommt können könnte lassen leider
        machen macht mache mag mal man mehr minuten möchte monat morgen nacht name natürlich nein neu neue nichts
        notiert okay richtig sache sagen schön sehen sicher so später stunde tag tage toll tun uhr vergessen viel
        viele vielleicht weiß weiter wieder will wirklich wissen woche zeit zwei drei montag dienstag mittwoch
        donnerstag freitag samstag sonntag januar februar märz april mai juni juli august september oktober november
        dezember
    """,
    question_opening=(
        "was|wer|wen|wem|wessen|wann|wo(hin|her|von|vor|mit|für|rüber|ran)?|welche[mnrs]?|warum|wieso|weshalb"
        r"|wie(viel\w*)?|(habe?|hatte|bin|war|muss|kann|soll) ich|(haben|hatten|sind|waren) wir|(hast|weißt|kennst"
        r"|erinnerst) du|(ist|sind|war|hat) (mein|unser)\w*|sag mir,? (was|wer|wann|wo|wie)"
    ),
    only_asking=(
        r"erinner\w+|bitte|sage?|sagte\w*|gesagt|erzähl\w*|erwähnt\w*|weißt|wissen|nochmal|eigentlich|wie (viele?"
        "|lange|oft)|was für|wann|wer|wen|wem|warum|wo(hin|her|von|vor|mit|für|rüber|ran)"
    ),
    first_person="ich|mein(e[mnrs]?|s)?",
    personal=r"wir|uns|unser\w*|mich|erinnerst|gesagt|erzählt|erwähnt|vorhin",
    looking_back=(
        r"(habe?|haben|hast) (ich|wir|du)( \w+){0,6} (\w*ge\w{2,}(t|en)|erzählt|erwähnt|empfohlen|besprochen"
        r"|\w+iert)|(hatten?|sagten?|meinten?) (ich|wir)|(sagtest|meintest) du|weißt du noch|erinnerst du dich"
    ),
    advice=r"wie (?!heiß|alt|hoch|viel|lange|oft|groß)\w+ ich|soll(te)? ich|(kannst|könntest) du",
    broad="über (mich|uns)|von mir|wer bin ich",
    past=(
        r"früher\w*|vorher\w*|zuvor|davor|damals|ehemalig\w*|ursprünglich|bevor|mein\w* (alte|letzte|vorige|ex)\w*"
        r"|(war|waren|hieß) mein\w*|(hatte|wohnte|arbeitete|war) ich|habe? ich( \w+){0,3} (gewohnt|gelebt"
        "|gearbeitet)"
    ),
    when="wann|wie lange|welche[mnrs]? (jahr|monat|tag|datum|uhrzeit)|wie ?viel uhr",
    time_words=(
        "(vor)?gestern|heute|morgen|letzte[mnrs]?|nächste[mnrs]?|neulich|kürzlich|seit|wochen?|wochenende"
        "|monat(en?)?|jahr(en?)?|(mon|diens|donners|frei|sams|sonn)tags?|mittwochs?"
    ),
    reference_opening=(
        "ja|nein|nee|doch|klar|genau|ok(ay)?|er|sie|beide|weil|ich auch|das (ist|war|geht|passt)|(der|die|das"
        "|den) (erste|zweite|dritte|letzte|andere|gleiche)n?|nehmen wir"
    ),
    taking_back_opening=(
        r"((nein|nee|oh|ach|ups|sorry|entschuldigung|moment|warte|halt)\W+)*(korrektur|ich meinte|doch (nicht|lieber"
        r"|erst|eher|schon)|besser gesagt|mach (daraus|lieber))|(nein|nee|ach|sorry|moment)\W+(warte|doch|ich meine"
        "|eigentlich|lieber)|ups|quatsch"
    ),
    change=(
        r"(nicht|kein\w*( \w+)?) mehr|statt(dessen)?|ab (jetzt|sofort|heute)|inzwischen|mittlerweile|neuerdings"
        "|korrektur|verschoben|verlegt|abgesagt|gekündigt|getrennt|(um)?gezogen|geändert|gewechselt|umbenannt"
        "|ersetzt|verlängert|erhöht|gesenkt|gestiegen|gesunken|aufgehört"
    ),
    present=r"jetzt|nun|aktuell|(mein\w*|unser\w*|der|die|das) neue[mnrs]?",
    periods=PeriodWords(
        months=(
            "januar|jänner",
            "februar",
            "märz",
            "april",
            "mai",
            "juni",
            "juli",
            "august",
            "september",
            "oktober",
            "november",
            "dezember",
        ),
        weekdays=("montag", "dienstag", "mittwoch", "donnerstag", "freitag", "samstag|sonnabend", "sonntag"),
        counts=("eine[mr]", "zwei", "drei", "vier", "fünf", "sechs"),
        units=("tag(en)?", "wochen?|wochenende", "monat(en)?", "jahr(en)?"),
        dates=(
            r"<day>\.? ?<month>( <year>)?",
            "<month> <year>",
            "(im|seit|anfang|mitte|ende|letzten|vergangenen) <month>( <year>)?",
            "(in|jahre?|sommer|winter|frühling|frühjahr|herbst) <year>",
            "(ich|wir|du) <year>",
        ),
        ago=("vor <count> <unit>",),
        last=("(letzte|vorige|vergangene)[mnrs]? (?!tag)<unit>",),
        this=("diese[mnrs]? (?!tag)<unit>",),
        on_weekday=("(am|letzten|vorigen|vergangenen) <weekday>",),
        days_ago={"vorgestern": 2, "gestern|letzte nacht": 1, "heute": 0},
    ),
)
