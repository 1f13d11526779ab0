"""German cues to a message's place in the conversation."""

from core.language.cues import Cues

WORDS = Cues(
    reminding=r"\b(erinner(e|st|t)? (du |sie )?(mich|uns)|(mich|uns)\b.{0,80}\berinnern|erinnerung(en)?|wecker"
    r"|wecke? (mich|uns)|vergiss (\w+ )?nicht|nicht vergessen)\b",
    first_person=r"\b(ich|mi(r|ch)|mein\w{0,2}|wir|uns(er\w{0,2})?)\b",
    about_self=r"\b(was|wann|wo|wer|welche\w?|wie|wei(ß|ss)t du|erinnerst du|sag mir)\b.{0,80}\b(mein\w{0,2}"
    r"|über mich|(habe?|bin|war|wohne|hatte) ich)\b",
    refers_back=r"^(und|aber|also|warum|wieso|was ist mit)\b|\b(das|es)\W*$"
    r"|\b(das (ist|war|noch|bitte|mal|auch|genauer)|(ist|war|geht|hei(ß|ss)t|du|mach|erklär\w*"
    r"|übersetz\w*) (mir )?das(?! (?-i:[A-Z]))|da(von|zu|rüber|mit|für|ran|bei)|dies(e\w?)?|er|sie|ih[nmr]|oben"
    r"|vorhin|vorher|nochmal|noch (ein)?mal|stattdessen|mehr|weiter|dasselbe|zusammen(fass\w+)?"
    r"|(der|die|das|den) (erste|zweite|dritte|letzte|andere)n?)\b",
    asking=r"(was (ist|sind|war|bedeutet)|wer|wann|wo(her|hin)?|welche\w?|wie ?viele?|wie|warum|wieso|erklär\w?"
    r"|übersetze?)\b",
    correction=r"\W*((nein|nee|ne)\W+)?(das (ist|war) (leider |so )?(falsch"
    "|nicht (richtig|korrekt|wahr|(das,? )?was ich))|(das )?stimmt (so )?nicht|ich meinte"
    "|(so|das) (meinte ich|habe? ich|war das) nicht"
    r"|du (irrst|liegst falsch|hast (mich|das) (falsch |miss)verstanden)|falsch\W*$)"
    r"|\W*(nein|nee)\W+ich (sagte|wollte|habe? (\w+ )?(gesagt|gefragt))",
    bare_reference="(mach|tu|änder|erklär|reparier|korrigier)e? (mir )?(das|es)( bitte)?"
    "|(und|was ist mit) (das|dem|denen)|was ist damit",
    undo="(bitte )?(mache? (das |es )?(bitte )?)?(wieder )?rückgängig( machen)?(,? bitte)?|nimm das zurück",
    choice=r"(der |die |das |den |option |nummer )?(?P<place>\w+)( option| variante)?(,? bitte)?",
    places=("erste[nrs]?|erstere[nrs]?", "zweite[nrs]?|letztere[nrs]?", "dritte[nrs]?"),
    off="aus|ende|beenden|stopp|fertig",
    duration=r"(\bfür )?\b(?P<number>\d{1,4}) ?(minuten?|(?P<hours>stunden?|std))\.?( lang)?$",
)
