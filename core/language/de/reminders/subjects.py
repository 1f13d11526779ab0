"""The German words that show whether a time is a reminder's own, or part of its subject."""

import re

from core.language.de import time_words
from core.language.de.times.terms import MONTH, PART, UNIT, WEEKDAY
from core.language.wording import KEPT, TAKEN, SubjectWords, any_of, spelt, written

_OWNS = any_of("für von vom des der die das den dem ein mein meine meinen meinem meiner unser unsere unseren")
_STATES = any_of("ist sind war")
_A_TIME = rf"(?:{TAKEN}|{KEPT}|(?:um |am )?(?:\d\S*|{PART}|{WEEKDAY}|{MONTH}))"
_COUNT = r"(?:\d\d?|zwei|drei|vier|fünf|sechs|sieben|acht|neun|zehn|elf|zwölf)"
_MEASURE = (
    r"(?:[%€$°]|(?:euro|franken|dollar|cent|prozent|grad|stufen?|mg|ml|kg|kilo|gramm|liter"
    r"|cm|mm|km|meter|punkte)\b)"
)
_BY_AN_AMOUNT = r"(?:zu )?(?:erhöhen|senken|reduzieren|verringern|steigern|kürzen)"
_NUMBERED = r"(?:kapitel|band|teil|stock|absatz|abschnitt|entwurf|akt|satz|versuch|level|gleis)\b"

SUBJECTS = SubjectWords(
    binds=_OWNS | _STATES | any_of("bis seit ab vor nach zwischen guten gute frohe schönen kurz"),
    owns=_OWNS,
    states=_STATES,
    adds_another=any_of("und oder dann auch nicht außer aber sondern statt anstatt"),
    changes_it=any_of("vorher davor danach früher später oder bis außer aber sondern zeit ortszeit"),
    resumes=any_of("an ans daran dran dass das zu zum zur und wegen mit bei für in im auf ich"),
    opens_plainly=any_of(
        "um am an in im gegen jede alle immer heute morgen übermorgen diese nächste kommende "
        "übernächste bis spätestens "
        "morgens vormittags mittags nachmittags abends nachts werktags später nachher halb viertel"
    )
    | {*time_words.WEEKDAYS, *(f"{day}s" for day in time_words.WEEKDAYS)},
    opens_loosely=any_of("den dem"),
    opens_a_topic=any_of("für von vom den dem auf"),
    needs_an_object=any_of("vor nach bis"),
    order=any_of("vor nach bevor nachdem"),
    ahead_of=any_of("vor"),
    in_a_place=any_of("in"),
    ends_in_a_number=True,
    own_number=written(
        rf"(?<![\w:.])(?P<number>(?:\d+[.,]\d+|{_COUNT})(?= ?{_MEASURE})|(?<=um ){_COUNT}(?= {_BY_AN_AMOUNT}$)"
        rf"|\d\d?\.(?= {_NUMBERED})|(?<=zum )\d\d\.(?= (?:zu )?gratulieren)"
        r"|\d+:\d+(?= (?:zu )?(?:verdünnen|mischen))|(?<=auf )\d+\.\d+(?= (?:zu )?(?:aktualisieren|updaten)))"
    ),
    doubtful_number=written(
        rf"\b(?:(?:um|gegen) (?={_COUNT} (?!uhr\b)(?-i:[A-ZÄÖÜ]))|(?:zimmer|raum|version|kapitel|paragraph) (?=\d+\.\d)"
        r"|(?:johannes|matthäus|markus|lukas|psalm|römer) (?=\d+:\d+ (?:zu )?lesen))"
        rf"(?P<number>\d+[.:]\d+|{_COUNT})"
    ),
    particle=re.compile(r"(?:das|ein|vor|ab|nach) (?:um|am|in|jede|heute|morgen|übermorgen)"),
    unknown_zone=re.compile(r"\s*\(?(?:[A-Z]{1,3}[SD]?T\b|\w+er Zeit\b)"),
    stray=re.compile(
        rf"(?<!\S)(?:jede (?:\S+ )?(?:{UNIT}|mal)|alle (?:\S+ ){{1,2}}{UNIT}|heute|übermorgen"
        r"|gestern|morgige\w?|heutige\w?|[ap] m|pm|mitternacht|\d+ uhr"
        rf"|\d\d?:\d\d|(?:um|gegen) \d\d?|\d\d?\.\d\d?\.\S*|in (?:\S+ ){{1,2}}{UNIT}"
        rf"|\d\S* {MONTH}|(?:anfang|mitte|ende) "
        rf"(?:der |des |nächste |diese )?(?:{UNIT}|{MONTH}|{KEPT})"
        r"|(?:nächste|diese) (?:sommer|herbst|winter|fr\S+hling)) "
    ),
    distance=spelt(
        rf"(?:{UNIT}|{PART}|morgen|kurz|{WEEKDAY}) (?:vor|vorher|bevor|davor|zuvor|nach|nachdem|danach|früher|später)"
        r"|vorher|im voraus|rechtzeitig|vortag|vorabend|(?:gleichen|selben) (?:zeit|tag)"
    ),
    spoils=spelt(
        rf"(?:statt|anstatt|nicht|nein|oder|lieber|sondern|vielleicht|doch|eher)(?: ,)? {_A_TIME}|{TAKEN} (?:, )?nicht"
        r"|stattdessen|ich meinte?|außer|ausgenommen|es sei denn|nur (?:wenn|falls|an|am|bei)|aber (?:nicht|nur)"
        rf"|solange|sofern|\d mal|mehrmals|regelm\S+ig|ab und zu|(?:nochmal|wieder) {_A_TIME}|fr\S+hestens|spätestens"
        r"|immer|jeweils|wiederkehrend\S*|\S+t(?:ä|ae)gig\S*"
    ),
    limits_a_repeat=spelt(
        r"bis|ab|nur|aber|ohne|zwischen|\S*ferien|urlaub|feiertag\S*|schultag\S*|semester"
        r"|im (?:sommer|herbst|winter|fr\S+hling)|(?:un)?gerade\S*"
    ),
    own_day=spelt(r"(?:am|an|zum) (?:\S+ ){0,2}\S{2,}tag|am tag|in den \S*ferien|im urlaub|die ganze woche|kw \d+"),
    condition=spelt(rf"wenn|falls|ob(?: \S+){{1,6}} {TAKEN}"),
    event=spelt(
        r"(?P<order>(?:vor|nach)(?= (?:dem|der|ein|mein\S*|unser\S*) (?!\S+ (?:zu )?(?:sehen|schauen|fragen|suchen) ))"
        r"|bevor|nachdem)"
        rf"|(?P<question>wann(?=(?: \S+){{0,6}} {TAKEN}))"
        r"|(?P<then>sobald|auf dem (?:weg|heimweg|r\S+ckweg))|während|bis"
    ),
)
