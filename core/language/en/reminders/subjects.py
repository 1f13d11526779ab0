"""The English words that show whether a time is a reminder's own, or part of its subject."""

import re

from core.language.en.times.terms import MONTH, PART, UNIT, WEEKDAY
from core.language.time.pieces import one_of
from core.language.wording import KEPT, TAKEN, SubjectWords, any_of, spelt, written

_OWNS = any_of("for about of from the a an my our your his her their")
_STATES = any_of("is are was be")
_BINDS = (
    _OWNS
    | _STATES
    | any_of(
        "by before after until since than its this that last next it happy merry good black to on at in around past "
        "between early late previous same mid closest"
    )
)
_NUMBERED = any_of(
    "room chapter page bus gate number no line platform level floor episode season part step version unit flat "
    "apartment route channel table size item lesson week day question section invoice bill ticket issue bug pr task "
    "form exercise problem assignment module lab quiz test exam sheet slide track volume book report draft case lot "
    "batch box bin locker building hall terminal bay dock zone phase sprint round grade class group team server "
    "machine printer pump windows iphone buy get take order grab up"
)

_A_TIME = rf"(?:{TAKEN}|{KEPT}|(?:at |on |in |the |this |next )*(?:\d\S*|now|then|{PART}|{WEEKDAY}|{MONTH}|{UNIT}))"
_CORRECTION = (
    rf"(?:instead of|rather than|in place of|as opposed to|not|no|nope|actually|sorry|oops|rather|maybe|or)"
    rf"(?: ,)? {_A_TIME}"
    rf"|{TAKEN} (?:, )?(?:not|instead|rather)(?! to )|instead(?! of )|i meant?|no (?:, )?wait|wait (?:, )?no"
    rf"|(?:make|change) (?:it|that)(?: to)? {_A_TIME}|(?:scratch|cancel|forget) that|never mind|nevermind"
)
_EXCEPTION = (
    r"except|excepting|excluding|unless|(?:apart|aside) from|other than|but (?:not|only|never|skip|no)"
    r"|only (?:if|when|on|in|during|while|after|before)|not (?:if|when|on|during|while|until|after|before)"
    r"|(?:as|so) long as|(?:provided|providing) (?:that|it|i|we|the|there)|assuming|depending"
    rf"|(?:weather|time) permitting|in case|(?:besides|without|minus|barring|save for|omitting|than) {_A_TIME}"
)
_LOOSE_WORD = (
    rf"twice|thrice|times (?:a|an|per)|(?:per|once a) {UNIT}"
    rf"|(?:bi|semi|tri) ?(?:{TAKEN}|monthly|yearly|annual\w*|weekly)"
    rf"|again {_A_TIME}|repeat(?:ed|edly|ing)? (?:it|this|that|{KEPT})|recurring(?= $)|at the (?:latest|earliest)"
    r"|onwards?|from (?:now|then) on|at (?:bed|dinner|tea|nap|closing) ?time"
    r"|for the next \S+ (?:day|week|month|nights)|(?:all|most) (?:week|month|day(?= $)|mornings|evenings|nights)"
    rf"|{TAKEN} (?:too|also|as well)|regularly|periodically|occasionally|on and off|now and (?:then|again)|each time"
    rf"|{TAKEN} than|(?:alert|reminder|notification)(?: me)? {KEPT}"
)

_COUNT = r"(?:\d{1,4}|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
_MEASURE = (
    r"(?:[%€$£°]|(?:dollars?|bucks|euros?|pounds?|quid|cents?|percent|degrees?|mph|km|kg|mg|ml|psi|rpm|bpm|watts"
    r"|volts|miles|met(?:er|re)s|feet|inches|grams)\b)"
)
_NOT_COUNTED = (
    "a about after again ahead also and around as at because before but by cause during each every exactly for from "
    "her his i if in inside instead into it its just latest my near next not of off on once online or our out outside "
    "over please re regarding sharp since so that the their then there this though through till to under unless until "
    "up using via we when where which while with without"
)
_OWN_NUMBER = (
    rf"(?:\b(?:pages?|chapters?|verses?|slides?|questions?|exercises?|lines?|rows?) (?=\d+ to \d+\b(?! ?[ap]\.?m|:))"
    r"|\b(?:version|release|python|ios|android|section|clause|paragraph|figure|room) (?=\d+\.\d+\b(?! ?[ap]\.?m))"
    r"|\b(?:mix|dilute|scale|ratio)(?: it| them| of)? (?=\d+:\d+\b(?! ?[ap]\.?m))"
    r"|\b(?:genesis|exodus|psalms?|proverbs|isaiah|romans|corinthians|(?:read|study|memori[sz]e) (?:john|mark|luke"
    r"|matthew|james|acts)) (?=\d+:\d)"
    rf"|(?<![\w:.])(?=\d+(?-i:[B-G])\b|7[- ]eleven|7-11\b|[\d.]+ ?{_MEASURE}"
    r"|\d+ (?-i:[A-Z]\w+ ){1,2}(?<!day )(?:street|st|road|rd|avenue|ave|lane|drive|square)\b))"
    r"(?P<number>7[- ](?:eleven|11)|\d+ to \d+|\d+(?:[.:]\d+)?)"
)
_DOUBTFUL_NUMBER = (
    r"(?:\b(?:(?:set|keep|leave|preheat|put) (?:the|my) (?:oven|thermostat|heating|heat|volume|temperature|price)"
    r"|(?:buy|sell)(?: \w+){0,2} (?:shares|stocks?)|bid) at "
    r"|\bin \w+ (?=(?:hours|days|weeks|months) of )"
    r"|\b(?:bake|roast)(?: \w+){0,3} at (?=\d{3}\b)"
    rf"|\b(?:at|around|by) (?={_COUNT} (?!{one_of(_NOT_COUNTED.split())}\b)[a-z]))"
    rf"(?P<number>\d+\.\d\d|{_COUNT}|hours|days|weeks|months)\b"
)

SUBJECTS = SubjectWords(
    binds=_BINDS,
    owns=_OWNS,
    states=_STATES | any_of("due starts starting begins ends opens closes leaves arrives"),
    adds_another=any_of("and or then again also not except but"),
    changes_it=any_of("before after prior early earlier ahead later ago or until except unless but onwards time is"),
    resumes=any_of("to about that with and so for if because regarding re i at in we"),
    opens_plainly=any_of("at on in every tomorrow today tonight"),
    opens_loosely=any_of("the about"),
    opens_a_topic=any_of("about for"),
    opens_a_task=any_of("to"),
    needs_an_object=any_of("before after from to of by"),
    order=any_of("before after"),
    ahead_of=any_of("before"),
    before_a_clock=any_of("at by before after until"),
    after_a_clock=any_of("oclock ish"),
    in_a_place=any_of("in"),
    no_time=re.compile(
        rf"{one_of(_NUMBERED)} \d+ (?!(?:am|pm|oclock) )"
        rf"|\S+ for \d+ (?!(?:{UNIT}|times) )"  # "a table for 4 tomorrow"
        r"|\S+ (?:daily|weekly|monthly|quarterly|yearly) "
        r"(?:report|meeting|bill|payment|rent|review|dose|check|checkup|newsletter|status|sales|staff|team|test)s? "
        r"|(?:dose|dosage|price|amount|temperature|thermostat|volume|weight|total) by \d+ "
        rf"|\S+ of {MONTH} (?!\d)"  # "the second half of June"
        rf"|\S+ night |{one_of(_BINDS)} {PART}s? |\S+ {PART}s? (?!(?:tomorrow|today|of) )"
    ),
    own_number=written(_OWN_NUMBER),
    doubtful_number=written(_DOUBTFUL_NUMBER),
    also_a_word=written("sun|sat|wed|mon|mar|may|march|second|first|third|last"),
    particle=re.compile(
        r"(?:it|this|that) \S+|(?:on|in|to) (?:on|in|at|every|today|tonight|tomorrow|this|next)|in \w+day"
    ),
    subjects_own=re.compile(r"\S+ a \S+|(?!at )\S+ \d+ \S*[^s]s"),
    possessive=written("['’]s$"),
    unknown_zone=re.compile(
        r"\s*\(?(?:[A-Z]{1,3}[SD]?T\b(?<!THAT)(?<!NEXT)|(?!to |about |that |it|the )(?:[\w'’]+ ){1,2}time\b|[+-]\d)"
    ),
    stray=re.compile(
        r"\b(?:m f |mwf |m w f |every (?!one |thing )"
        r"|(?:today|tonight|tomorrow|yesterday|noon|midnight|oclock|utc|gmt|weekdays|weekends) "
        rf"|\d\d?:\d\d|\d [ap]m |at [012]?\d |{MONTH} \d|\d(?:th)? (?:of )?{MONTH} |\d\d?[/.-]\d\d?[/.-]\d"
        rf"|{UNIT}(?<!\b\w) (?:before|after|prior|early|earlier|ahead|later|from|in advance) |(?:in|within) \S+ {UNIT} "
        rf"|(?:next|this) (?:week|month|year|{PART}|spring|summer|autumn|fall|winter) |end of (?:the |next )?{UNIT} "
        rf"|(?:except|excluding|unless|but not|skip|skipping) (?:\w+ )?(?:{WEEKDAY}|week|holiday|bank|public|{MONTH}))"
    ),
    distance=spelt(
        rf"(?:(?:{UNIT})(?<! [a-z])|\d+ [mhdw]|{PART}|{WEEKDAY}|weekend|weekdays?|half|bit"
        r"|while)(?: or \w+| and a half)?"
        r" (?:before|beforehand|after|afterwards?|prior|early|earlier|sooner|ahead|later|in advance|notice|warning"
        r"|leading up|into (?:my|the|our))"
        rf"|the (?:day|week|eve|{PART}) of|(?:the )?same (?:time|day)|in advance|beforehand"
        r"|ahead of time|in (?:good )?time"
    ),
    spoils=spelt(f"{_CORRECTION}|{_EXCEPTION}|{_LOOSE_WORD}"),
    limits_a_repeat=spelt(
        r"until|through|throughout|starting|ending|stop(?:ping)? (?:on|in|at|after)|skip|skipping|but|only|the rest of"
        r"|for now|between|holidays?|vacations?|term|semester"
        r"|(?:school|work|gym|office|odd|even|other) (?:day|night|week)s?"
        rf"|(?:in|for|over|all) (?:the )?(?:spring|summer|autumn|fall|winter|lent|{MONTH})|all (?:week|month|year)"
        rf"|(?:bar|save|sans|less) {TAKEN}|outside of|up to|paus(?:e|ing)|suspended"
        rf"|for (?:the next |a )?(?:few|several|some) {UNIT}|(?:day|week)s? (?:that )?(?:i|i'm|we|we're)"
    ),
    own_day=spelt(
        r"(?:on|next|(?:from|till|by) (?:my|our|her|his))(?: \S+){0,3} (?:days?|nights?|dates?|eve|anniversary"
        r"|(?:birth|pay|work)days?)|(?:on|next|by|till) (?:birth|pay|work)days?"
        r"|(?:in|over|next|mid)(?: \S+){0,2} (?:holidays|season|term|semester|quarter|year|month)"
        r"|(?:next|mid) ?(?:term|semester|season|quarter|month)|in (?:q ?[1-4]|week \d+)"
        r"|for (?:the (?:rest|remainder|duration) of|the (?:whole|entire) (?:week|month|year)"
        r"|(?!the )\S+ (?:days|weeks?|months?|fortnight))"
    ),
    condition=spelt("if|should (?:i|it|we)"),
    asks=re.compile(
        r"(?<!\S)(?:ask|check|see|know|find out|figure out|confirm|decide|wonder|tell|look|test|verify)(?: \S+){0,4} $"
    ),
    event=spelt(
        r"(?P<order>(?<!look )(?<!looking )(?<!named )after|before)"
        r"|(?P<then>(?P<question>when)|as soon as|on (?:my|the|our) way"
        r"|once (?:i|i'm|i've|we|you|he|she|it|they|the|my))"
        r"|afterwards?|prior to|ahead of|leading up to|until|whenever|while|during|by the time|upon"
        r"|(?:every|any|next) time|at (?:the )?(?:start|starting|end|half ?time)"
        r"|(?<!the )following (?:my|the|our)|around (?:breakfast|dinner|supper|bed|bedtime|dinnertime)"
    ),
)
