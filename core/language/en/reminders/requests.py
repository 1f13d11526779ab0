"""How a reminder is asked for in English."""

from core.language.en.reminders.people import NO_VERB, OWN_GROUP, PEOPLE, SURE_PEOPLE, UNNAMED, WORD
from core.language.en.times.terms import SPAN
from core.language.time.tokens import is_near
from core.language.wording import RequestWords, spelt, written

UNTIL_DONE = (
    r"(?:until|untill|till"
    r"|['’]?til) (?:(?:(?:it|that)(?:['’]?s| is| gets)|they(?:['’]re| are)|i['’]?m|i am|i say(?: it['’]?s)?"
    r"|i (?:mark|get) it(?: as)?|i tell you it['’]?s) )?(?:done|finished|completed?)"
    r"|(?:until|untill|till|['’]?til) i(?:['’]ve| have)? (?:actually )?(?:do|did|done|finish"
    r"|finished|confirm)(?: it| so)?"
)
KEEP_NAGGING = r"keep (?:on )?(?:reminding|nagging|bugging|pestering|pinging)|nag|pester|bug"

_POLITE = (
    r"(?:(?:(?:hey|hi|hello|ok|okay) (?:bethink|there|bot|google|\w+(?= (?:please|can|could|remind|set|create)\b)"
    r"|\w+(?=,))|hey|hi|hello|ok|okay|oh|yes|yeah|so|thanks|and|also"
    r"|now|just|actually|sorry|no(?=,)|wait|please|pls|plz|kindly|bethink|alexa|siri|cortana|assistant|um|well|alright"
    r"|yo|(?:can|could|would|will) (?:you|u)"
    r"|i(?: need| want| would like|['’]d like) you to|i need for you to|you need to|(?:be|make) sure (?:to|you|and)"
    r"|help me(?! remember)(?: to)?|remember to|go ahead and"
    r"|let['’]?s(?= (?:set|make|create|add))|i said|(?:is it possible|is there a way) to|possibly|maybe|try to"
    r"|i was (?:hoping|wondering if) you (?:could|would)|do me a favou?r(?: and)?|(?:do you think|if) you (?:can|could)"
    r"|(?:don['’]?t|do not) forget to)\b[,!.:]? )*"
)
# "Remind" has no singular subject, so such a word ahead of it is a name.
_CALLED = (
    r"(?!(?:i|you|u|we|they|he|she|it|people|children|men|women|who|what|why|how|when|that|which|never|not|no|cannot"
    r"|dont|didnt|wont|cant|do|did|to|gonna|will|would|might|may|can|could|should|must|stop|quit|cancel|delete|remove"
    r"|always|daily|\w+s)\b)[a-z]+,? (?:please|(?:can|could|would|will) you|remind me (?!of|that))"
)
_I_WANT = r"i(?: need| want| would like|['’]d like|['’]ll need| will need|['’]m going to need)"

_MAKE = (
    rf"(?:(?:can|could) (?:i|we) |{_I_WANT} to |i wanna )?(?:set ?up|set|make|create|add|schedule|put(?: in| up)?"
    r"|program|place|start|enter|save|open(?: up)?(?= an? )|put on|book|write|generate|insert|input|establish|arrange"
    r"|do(?= an? )|activate(?= an? )|turn on(?= an? )|include(?= an? )"
    r"|^have(?= an? reminder (?:go off|sent|set) (?!.*\?)))"
)
_GIVE = rf"(?:(?:give|send|text|leave|get) me|send|set me up with|{_I_WANT}|^need|(?:can|could|may) i (?:get|have))"
_KIND = r"(?: (?:new|quick|recurring|reoccurr?ing|repeating|repeat|calendar|group|text|friendly|phone|personal))*"
_OFTEN = (
    r"daily|nightly|(?:bi-?)?weekly|monthly|yearly|annual|hourly|\d\d?(?::\d\d)? ?[ap]\.? ?m\.?"
    r"|\d\d?:\d\d|\d\d?[ -](?:minute|min|hour)(?= reminder to )"
)
_TOPIC = rf"(?!(?:list|note|task|item|line|time|date|group|text|\w+ing list)\b){WORD}"
# "My reminder" is one that exists, unless its time or its subject comes next, and no word of a change.
_OWN = (
    r"(?<!add )(?<!put )(?<!make )(?:the|my)(?= reminders? (?:to [a-z]|for |at |about ))"
    r"(?!.*\b(?:instead|earlier|later|back|again|from|repeat|to (?:\d|be\b|go off|\w+day|tomorrow)))"
)
_A_REMINDER = (
    rf"(?P<noun>(?:{_MAKE}(?: me)?(?: up)?(?: (?:another|one|{_OWN}|an|[a-z]))?"
    rf"|{_GIVE}(?: an?| another|(?= reminders? to | reminder at ))|^new)"
    rf"{_KIND}(?: (?P<time>{_OFTEN}))?{_KIND})(?:(?:(?<= a)|(?<= an|ily|kly)) (?P<topic>{_TOPIC}(?: {_TOPIC})??))?? "
    r"(?:(?:alarm|alert) (?:and (?:a )?)?)?(?:reminders?|(?P<soft>alert|notification))(?! e-?mail| letter)"
    r"(?:(?: to be)? (?:set(?: up)?|sent(?: to me)?|created|made)| (?:to go|that goes|go) off"
    r"| alert| alarm| notification| message"
    r"| (?:in|up)(?= (?:for|to) )| (?:on|in|to) (?:my|the) (?:phone|calendar|schedule|agenda))?"
)

_FRAMES = (
    rf"(?:{_MAKE} (?:an? )?(?:alarm|timer|note|event)(?P<inner>(?: \S+){{0,7}}?) to )?"
    r"(?:remind|(?:mind|start|begin) reminding|(?P<nag>keep (?:on )?reminding))"
    rf" (?P<who>{PEOPLE})(?: again(?= (?:at|on|in|to\w*) ))?",
    r"remind(?= (?:to|at|on|in|about|that|of|tomorrow|today|tonight|every) )",
    rf"(?P<nag>{KEEP_NAGGING}) (?P<who>me|us)",
    r"(?:don['’]?t|do not) let (?P<who>me|us) forget",
    rf"(?:{_I_WANT} to|can i|could i|i (?:have to|must|should)) (?:be|get) (?:reminded"
    r"|notified)|i need (?:reminded|reminding)",
    rf"^(?P<who>{PEOPLE}) needs? (?:to be reminded|reminding|a reminder)",
    rf"^(?P<soft>(?:{_I_WANT} to|i have to|i must|help me(?: to)?) remember|i do(?:n['’]?t| not) want to forget)"
    r"(?= to )",
    rf"(?P<noun>send (?:out )?(?:an? )?reminder) to {NO_VERB}(?P<who>{PEOPLE})",
    rf"{_A_REMINDER} (?:in|with) (?P<who>{OWN_GROUP})",
    rf"{_A_REMINDER}(?P<inner>(?: (?!(?:to|about|that|of) )\S+){{0,7}}?) (?:for|to remind) (?P<who>{SURE_PEOPLE})"
    r"(?: to remind me)?(?= (?:to|about|that|of|for|at|on|in|every|tomorrow|today|tonight) |$)",
    rf"{_A_REMINDER}(?! to (?:my |our |the |\w+['’]s))(?: (?:to remind|reminding) me)?",
    r"^(?P<noun>add|put) (?P<inner>.+?) (?:to|in|on) (?:my |the )?reminders(?! list)",
    r"^(?P<noun>add|put|set|save) (?P<inner>.+?) as an? reminder",
    r"^(?P<noun>add|put) (?:to|in|on) my reminders(?! list)",
    rf"(?P<noun>send) (?P<who>{PEOPLE}) an? reminder",
    rf"^(?P<noun>(?:an? )?(?:(?P<time>{_OFTEN}) )?reminder)(?: needed| please| to (?:my)?self)?"
    r"(?=[:,-]| (?:today|tonight|next|this|in|to|for|about|that|at|on|every|tomorrow|-) "
    r"| (?:mon|tue|wed|thu|fri|sat|sun)\w* )(?: for me)?",
    r"(?P<soft>ping|nudge|alert|notify|tell(?= me to )) me",
    r"^(?P<soft>make sure (?:that )?i (?:remember|do(?:n['’]?t| not) forget))(?= to )",
    r"^(?P<soft>let me know)(?= (?:at|in) \d\S*(?: \w+){0,2} to )",
)
_SLIPS = {
    written(r"\b(appt|apt|dept|prof|blvd|corp|approx|sept|tues|thur|thurs|weds|mins)\.(?= )"): r"\1",
    written(r"things to remember"): "reminders",
    written(r"\b(remind)(me)\b"): r"\1 \2",
    written(r"\b(remind me)(to|at|about)\b"): r"\1 \2",
    written(r"\b(set|create|make) ?(a)(reminder)\b"): r"\1 \2 \3",
    written(r"(?<=\ba reminder )(?:or|fro|fo)(?= (?:\w+day|tomorrow|\d))"): "for",
    written(r"(?<=remind )my(?= (?:to|at|on|about|of|that) )"): "me",
    written(r"(?<=\bset )(a |up a |)remainder\b"): r"\1reminder",
    written(r"\b(?:reminder|remember)(?= me (?:to|at|on|about|of|that|tomorrow)\b)|\bremind to(?= me )"): "remind",
    written(r"(?<=remind me )(?:too|2)(?= (?!(?:min|h|day|week|month|sec|[ap]m|times|x)\w*)[a-z]+ )"): "to",
    written(r"(?<=\d)[.:] (?=[0-5]\d ?[ap]\.?m)"): ":",
}
_BEFORE_ME = written(r"\b(?!rewind)\w{5,7}(?= (?:me|us)\b)")
_AFTER_A = written(r"(?:(?<=\ba )|(?<=\bset ))r\w{5,8}(?= (?:to|for|about|that|at|on) )")
_LED_TO_ITS_TIME = written(r",? (?:(?:it|that|which)(?:['’]s| is)|(?:that|which|it) (?:starts?|begins?))$")


def _respell(text: str) -> str:
    for slip, meant in _SLIPS.items():
        text = slip.sub(meant, text)
    text = _AFTER_A.sub(lambda word: "reminder" if _is_mistyped_noun(word[0].lower()) else word[0], text)
    return _BEFORE_ME.sub(lambda word: "remind" if is_near(word[0].lower(), "remind") else word[0], text)


def _is_mistyped_noun(word: str) -> bool:
    return word == "remind" or (word not in ("reminder", "reminders", "remainder") and is_near(word, "reminder"))


def _tidy(subject: str) -> str:
    """Drop the words that led to a time which has been taken out: "the party, it's"."""
    return _LED_TO_ITS_TIME.sub("", subject)


_ALL_THAT_IS_PLANNED = (
    r"(?:every|any)thing\b|(?:(?:all|any|of|my|our|the|this|next|upcoming|\w+['’]s) )*"
    r"(?:reminders?|appointments|meetings|events|plans|tasks|schedule|agenda|calendar)"
    r"(?:$| (?:for|on|this|next|today|tonight|tomorrow|i have)\b)"
)
_MUST = r"(?:(?:have|need|ought|forgot|promised|am supposed|got|want) to|must|should|gotta)"
_NOT_FORGET = r"(?:can['’]t|mustn['’]t|don['’]t want to) forget to"

REQUESTS = RequestWords(
    respell=_respell,
    polite=written(_POLITE),
    called=written(_CALLED),
    closing=written(
        r"(?:[,.!?]? (?:please|pls|plz|(?:and )?thanks|(?:and )?thank you|thx|ok|okay))*(?:[ .!?]|🙏|👍|🙂)*$"
    ),
    frames=[written(rf"(?<!\S)(?:{frame})(?![\w'’])[,:]?") for frame in _FRAMES],
    commands=("remind {}", "remind me {}"),
    me=written("me|myself|i"),
    us=written("us|we|everyone|everybody|all|here|channel"),
    nobody=written("him|her|them|you|yourself|my|our|your|his|their|people|someone|he|she|they|who|what"),
    described=written(UNNAMED),
    tells_them=written(r"(?:he|she|they|we|i|the|it|there)\b"),
    name_joint=written(r"^both |,? (?:and|&) |, "),
    connector=written(
        r"(?:that (?:says|reads)|when it(?:['’]s| is) time (?:to|for)|to|about|abt|that|of|for|re"
        r"|regarding|saying|called|titled)\b:? ?"
    ),
    task=written(r"^(?:not )?to\b"),
    tidy=_tidy,
    pointer=written(r"(?:(?:do|of) )?(?P<word>this|that|it|so)(?: one| message)?(?: again)?"),
    asks_to_be_told=written(
        r"(?:again,? )?(?:(?:of|about) )?(?:(?P<then>when)(?! it(?:['’]s| is) time)|what|who|whom|whose|where"
        r"|why|how|which|whether|if|whats|did|does|is"
        r"|are|was|were|(?:do|have|will|am|can|should) (?:i|we|you)|the (?:name|date|time|address|number|title) of)\b"
        rf"|(?:of|about) (?:last |yesterday|{_ALL_THAT_IS_PLANNED})|nothing\b"
        r"|(?:needs to|should|can|must|has to) be (?:cancell?ed|deleted|removed|changed|moved|updated)"
        r"|(?:delete|cancel|remove) (?:it|that)$"
    ),
    checks_on_them=written(r"(?:did|have|has|are|do) (?:you|u|i|we)\b"),
    unread=written(
        r"(?!(?:go|get|take|bring|drive|walk|run|head|talk|speak|reply|respond|write|listen|send|give|return|submit"
        r"|post|pay|move|add|remember|try|ask|tell|need|time|not|i|we|my|our|he|she|they|it|there)\b)"
        r"(?!(?:\S+ ){1,3}(?:is|are|has|have|needs?|wants?|goes|comes) )(?:\S+ ){1,4}to "
    ),
    quoted=written(r"(?P<lead>.*?\b(?:to|that|about|saying)) (?P<subject>remind (?:me|us) .+|[\"“].+[\"”])"),
    second_request=written(
        r"\b(?:put|putting|add) (?:it |this |that )?(?:on|to) [\w ]{0,30}list\b|\band (?-i:[A-Z])\w+ (?:too|as well)$"
        r"|\bremind (?:me|us)\b|^ ?and (?!then)|(?:\b(?:and|also|then|plus),?|[.!]) (?:also |please )?"
        r"(?:remind|(?:tell|show|give|send) me|what|how|who|where|when|why|(?:can|could|will) you"
        r"|(?:set|cancel) (?:a|my|the) (?:\w+ )?(?:reminder|timer|alarm)|(?:add|put) .{1,60} list"
        r"|(?:delete|cancel|remove|clear) (?:the (?:rest|others?|old one)|.{0,30}reminders?))\b"
    ),
    sets_it=written(
        r"(?:[,.;?]? and|[,.;?]|(?= (?:set|sen[dt]) (?:the |an? )?(?:alert|reminder) ))"
        r" (?:please )?(?:(?:can|could) you )?(?:(?:remind|alert|notify) me|repeat(?: it| this)?"
        r"|(?:set|make|schedule|have|sen[dt]|start|do) (?:it|this|that|(?:(?:the|this|an?) )?(?:reminder|time|alert"
        r"|alarm))"
        r"(?: up| (?:to )?(?:go off|repeat))?(?: to)?) "
    ),
    stated=written(
        r",? (?:(?:that|which) )?(?P<verb>is|are|will be|starts?|begins?)(?: (?:set|scheduled|planned)(?: for)?)? "
        r"| (?:starting|beginning) | (?P<noun>for) "
    ),
    stated_first=written(r"that (?P<time>.{3,30}?) is (?P<subject>.+)"),
    books=written(
        r"\b(?:book|reserve|schedule|reschedule|order|buy|get|make|prepare|plan|pack|study|set|tickets|reservations?)\b"
    ),
    checks=written(r"\b(?:if|whether|(?:tell|ask|let) .* (?:is|are|will))\b"),
    context=written(
        r"(?P<statement>(?:(?:[\w:]+ ){0,5}(?:(?:i|we|it)\b|there(?:['’]s| is| are| will be) |\w+['’]s \w+ing )"
        r"|(?:need to|have to|got to|gotta|must) "
        r"|(?!(?:turn|set|wake|book|order|move|change|schedule|make|create|start|stop|not|no)\b)"
        r"(?=[^,;!?]*(?:\d|day\b|tomorrow|tonight)[^,;!?]*[,;.]$)\S+ "
        r"|(?:[\w'’:]+ ){1,6}(?:is|are|has|have|will|needs?|starts?|begins?|ends?|opens?|closes?|leaves?|arrives?"
        r"|expires?|comes?|goes|lands?|airs?|meets?) "
        r"|(?:call|pick up|pay|buy|take|return|bring|feed|water|mail|clean|walk) (?!me\b)"
        r"|(?:[\w'’]+ ){0,2}(?:appointment|meeting|party|dinner|lunch|practice|class|game|flight|interview|birthday) )"
        r"(?:[^,;!?]|(?<=day),)+?)"
        r"(?:[,;.!:]| [-–—]| so| and|(?<=\d)|(?<=[ap]m)|(?<=day)|(?<=tomorrow)|(?<=tonight)|(?<=week)|(?<=weekend)"
        r"|(?<=morning))"
    ),
    no_context=written(
        r"^(?:what|who|where|when|why|how|which|is|are|do|does|did|can|could|tell|show|give|find|add|put|write"
        r"|translate|explain|remember|note|forget|cancel|delete|play|send|search|check)\b|\w{4}\. |[\"“]"
        r"|\b(?:you|your|say|says|said|asked|told|typed?|wrote|if|unless|whether|know|wonder|remind\w*|lists?"
        r"|recipe|help|ideas?|advice|suggestions?|answer|summary|directions|(?:and|then) (?:tell|show|give|add|put))\b"
        r"|^(?!.*\b(?:have|need|got) to\b).*\b(?:that|which|who)\b"  # "…songs that cheer us, and remind us that…"
    ),
    gist=written(
        rf"^(?:(?:i|we)(?:['’]ve|['’]m| have)? )?(?:(?:still|really|also) )?(?:{_MUST}|{_NOT_FORGET}"
        r"|supposed to)(?: remember(?: to)?)? "
        r"|^(?:(?:i|we)(?: have(?: got)?|['’]ve got)"
        r"|there(?:['’]s| is| are| will be)) (?=(?:an?|my|the) )| later(?: on)?$"
    ),
    past=written(r"\b(?:was|were|had|did|went|got(?! to| an?\b)|forgot|left|took|saw|met|bought|(?:i|we) \w+[^e]ed)\b"),
    pronoun=written(r"\b(?:it|them|her|him|there|that|those|one|some$)\b"),
    lead=spelt(
        rf"(?:for |about |at least |with (?:an? (?=\d))?)?(?:{SPAN}|(?:the|on the) (?:day|(?P<eve>night|evening)))"
        r" (?:(?:prior to|ahead of|in advance of|earlier than|before)(?= (?!to |about |of |that |, |it |hand )\S)"
        r"|(?P<last>before(?: it(?: starts| begins)?| hand)?|beforehand|prior|in advance|ahead(?: of time)?"
        r"|(?P<how>early|earlier)|notice|warning|heads up))"
        r"|(?<!minute )(?<!hour )(?<!day )(?<!week )(?P<just>before|prior to)(?= (?:my|the|our|they) )"
    ),
    then_task=written(
        r",? (?:so (?:that )?i (?:can|remember to)|that i (?:need|have) to"
        r"|(?<!flight )(?<!trip )(?<!train )(?<!bus )(?<!visit )to(?! (?:the |my |our |(?-i:[A-Z])))"
        r"|to(?= (?:check|pack|leave|call|book|print|go|get|take|buy|bring|order|fill|charge)\b)) "
    ),
    event_opening=written(
        r"(?:(?:about|of|for|that) )?(?:(?:my|the) reminder (?:to|about|for) )?"
        r"(?:(?:i|we)(?: have(?: got)?|['’]ve got) |there(?:['’]s| is) |(?:go to|attend|catch|join) )?"
        r"(?P<name>(?:an?|my|our|the|\w+['’]s) |)"
    ),
    called_off=written(r"\b(?:not|no longer|never|cancell?ed|called off|postponed|maybe|might|if|was|were)\b|n['’]t\b"),
    nagging=written(
        rf"[,.;]? (?:and )?(?:(?:please )?(?:{KEEP_NAGGING}) me(?: about it)?(?P<every> every [\w ]{{1,20}}?)?"
        rf"(?: (?:{UNTIL_DONE})|$)|(?:(?:don['’]?t|do not) stop )?(?:{UNTIL_DONE}))"
    ),
    pace=written(r"hourly|(?:every|each) (?:half an |[\w.]+ ?)??(?:sec|min|h|m\b)\w*|starting"),
    for_the_assistant=written(
        r"(?<!\S)(?:summari[sz]e|recap|(?:tell|give|send|show|ask|brief|quiz|teach|write|update) (?:me|us)"
        r"|list (?:my|our)|suggest|recommend) "
    ),
    habit=written(r"\b(?:every|each)\b"),
    clause=written(r"\b(?:i|to|how|what|which|that|who|if|when|why)\b"),
    hedges=written(
        r"^(?:(?:no|um|maybe|say|try|let['’]?s (?:say|do)|(?:how|what) about|make it|i meant?|remind me"
        r"|it(?:['’]?s| is| starts| leaves| begins)),? )+| instead$"
    ),
    stalling=written(r"(?:(?:just|wait|hang on|hold on|give me),? )*(?:one|1|a) (?:sec(?:ond)?|min(?:ute)?|moment)\W*"),
    evening="in the evening",
    evening_event=written(r"(?:(?:the|my|our|a) )?(?:dinner|supper|(?:\w+ )?night)\b(?! \w+s\b)"),
    at="at {}",
    in_minutes="in {} minutes",
)
