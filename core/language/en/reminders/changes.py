"""How reminders are listed and changed in English."""

from core.language.en.reminders.requests import KEEP_NAGGING, UNTIL_DONE
from core.language.wording import ChangeWords, Form, Pick, written

_ANYHOW: tuple[Pick, ...] = ("nothing", "pointer", "time", "name")
_TEXT = "(?:text|name|title|wording|subject)"
_LIST = r"(?:reminders? list|list of reminders?|reminders)"
_REST = r"(?P<rest>.+?)(?: instead)?"
_NO_NEW_ONE = r"(?!(?:me )?an? |reminder)"
# "Call it" opens many sayings, and a name opens with none of these words.
_A_SAYING = (
    r"(?:an?|off|in|out|up|back|on|for|at|after|before|by|from|with|if|when|so|that|this|and|or|to|done|now|then|again"
    r"|later|first|next|my|your|i|you|we)\b"
    r"|(?:quits|even|square|good|fair|close|early|tomorrow|today|tonight|luck|fate|karma|magic|love|destiny|progress"
    r"|instinct|intuition|coincidence|chance|crazy|weird|old.fashioned|paranoia|laziness|please)"
    r"(?: enough| then)?(?:$|,)"
    r"|.*\b(?:but|if you)\b"
)

_FORMS = (
    Form("rename", written(r"(?:rename|reword|retitle) (?P<rest>.+)"), ("pointer", "name")),
    Form("rename", written(rf"(?:change|edit|update) the {_TEXT} (?:of|on|for) (?P<rest>.+)")),
    Form("rename", written(rf"(?:change|edit|update) (?:the(?! subject)|its) {_TEXT} to:? (?P<text>.+)")),
    Form(
        "rename", written(rf"(?:change|edit|update|make|have) {_NO_NEW_ONE}(?P<which>.+?) (?:to )?say:? (?P<text>.+)")
    ),
    Form(
        "rename", written(r"(?P<which>it|(?:the|that|my) .{0,40}reminder) should (?:say|read|be called):? (?P<text>.+)")
    ),
    Form(
        "rename",
        written(rf"(?:call|name) (?P<which>it|that|(?:the|that) reminder) (?!{_A_SAYING})(?P<text>.+?)(?: instead)?"),
    ),
    Form("nag", written(rf"(?:{KEEP_NAGGING}) me(?: about (?P<which>.+?))?(?: (?:{UNTIL_DONE}))?")),
    Form("snooze", written(r"snooze(?: (?P<rest>.+))?"), _ANYHOW),
    Form("snooze", written(r"(?:remind|ask|ping) me again(?: about(?= (?:it|that|this)\b))?(?: (?P<rest>.+))?")),
    Form(
        "complete",
        written(
            r"(?:(?:it['’]?s|that['’]?s|it is|all|already|i['’]?m) )?done(?: it| that| now)?"
            r"|(?:i )?(?:already )?did (?:it|that)|(?:finished|completed?)(?: it| that)?|mark (?:as )?done"
        ),
    ),
    Form("complete", written(r"(?:mark|tick) (?P<which>.+?) (?:as )?(?:done|completed?|finished)"), _ANYHOW),
    Form("complete", written(r"(?:complete|finish|tick off|check off|done with) (?P<which>.+)"), ()),
    Form("cancel", written(r"skip (?P<which>.+)"), _ANYHOW, needs_day=True),
    Form(
        "cancel",
        written(
            r"(?:stop reminding me|(?:don['’]?t|do not|no need to) remind me(?= (?:about|to) ))"
            r"(?: (?:about|to|of) (?P<which>.+?))?(?: any ?more)?"
        ),
        _ANYHOW,
    ),
    # With no word of a reminder, "cancel my gym membership" is as likely to be about something else.
    Form("cancel", written(r"cancel (?P<which>the \S+)"), _ANYHOW),
    Form("cancel", written(r"(?:cancel|delete|remove|scrap) (?P<which>.+)"), ("pointer", "time")),
    Form("cancel", written(r"drop (?P<which>.+)"), ("time",)),
    Form("cancel", written(r"(?:clear|dismiss|stop|forget|turn off|get rid of) (?P<which>.+)"), ()),
    Form("move", written(rf"(?:move|reschedule|push|postpone) {_REST}"), _ANYHOW, counts_on=True),
    Form("move", written(rf"delay {_REST}"), ("nothing", "pointer", "time"), counts_on=True),
    Form("move", written(rf"(?:shift|bump|put off|bring) {_REST}"), ("pointer", "time"), counts_on=True),
    Form("move", written(rf"(?:change|switch|update) {_REST}"), ("nothing", "pointer", "time"), needs_joint=True),
    Form("move", written(rf"(?:let['’]?s |better )?make {_NO_NEW_ONE}{_REST}"), ("pointer", "time")),
    Form(
        "move", written(rf"(?:re)?set (?=(?:the|my) .*reminder.* (?:to|earlier|later)\b){_REST}"), (), needs_joint=True
    ),
    Form("move", written(r"set (?P<which>it|that) (?:to|for) (?P<to>.+?)(?: instead)?")),
    Form("move", written(r"(?:(?:how|what) about |do |let['’]?s (?:do|say) )?(?P<to>.+) instead")),
)

CHANGES = ChangeWords(
    forms=_FORMS,
    noun=written(r"\breminder(?P<plural>s)?\b"),
    explicit=written("reminder|snooze"),
    reminding=written("remind|snooze"),
    the_one=written(r"(?:the|my) .+ one"),
    pointer=written(r"(?:it|that|this|the time|(?:the |my )?(?:last|latest|previous))?(?: one)?"),
    everything=written(r"(?:all|every|everything)\b(?: of)? ?"),
    filler=written(
        r"^(?:(?:the|my|our|a|an|any|that(?: is| are)?|this(?! (?:morning|afternoon|evening|week|month|year|\w+day\b))"
        r"|one|about|regarding|for|to|of|on|set(?: up(?= for ))?|called|i set|i have|next(?=$)|pending|upcoming"
        r"|(?:time|alert|details?) (?:for|of|on))(?: |$))+"
        r"|(?: one| time|,|(?:^| )(?:to )?repeat| that is set for| set for|(?:^| )on my list)$"
    ),
    owner=written(r"\b(?P<day>\w+)['’]s "),
    unread=written(
        r"\b(?:the week|the month|yesterday|today|tomorrow|through|since|because|instead"
        r"|rather|except|unless|not|recent"
        r"|apart from|other than|include|and|then|but|if)\b|^(?:rest|before|after|from|last)\b|[?;]"
        r"|\b(?:before|after) (?:\d|noon)|\b(?:minutes?|hours?|days?|weeks?) (?:before|after)\b"
        r"|, (?:i|he|she|it|we|they)\b"
    ),
    elsewhere=written(r"\b(?:lists?|e-?mails?|playlists?|alarms?|calendar|reservations?|orders?|accounts?|cards?)\b"),
    joint=written(
        r"(?:(?P<sooner>forward |up )|(?P<later>back |out ))?"
        r"(?:(?P<to>to |until |till )|(?P<by>by )|(?P<either>for ))?(?P<time>.+)"
    ),
    source=written(" from "),
    contrast=written(r",? (?:instead of|rather than|(?:and |but )?not) (?P<time>.+)"),
    instead=written(" instead$"),
    shift=written(" (?:later|earlier)$"),
    second_thought=written(r"(?:(?:no|sorry|oops|actually|wait|i meant?)\b[,.!]* )+"),
    remark=written(r"(?:(?:all|already) )?(?:done|finished|completed?)(?: now)?\?+"),
    no_text=written(
        r"(?:what|which|how)(?:ever)?\b.*\b(?:you|u|i|we)\b|(?:what|which|how)ever\b|(?:some|any|no)thing\b"
        r"|(?:as|like) (?:you|u|it|i|before)\b|the same\b|(?:otherwise|differently|more|less|so|that|this)$"
    ),
    text_joint=written(r" (?:to|as|into):? "),
    from_now=written("in |.* from now"),
    later="{} later",
    earlier="{} earlier",
    minutes="{} minutes",
    named="{} reminder",
    asks_for_list=written(
        r"wh|how many|show|list|read|tell|display|view|see|check|let|go |walk|repeat|recite"
        r"|review|pull|are |is |do |any"
        r"|give me (?:my|the|all)|i(?:['’]d like| would like| want| need) to (?:hear|see|know)|reminders"
        r"|(?:all )?(?:my |the )?(?:\w+ )?(?:reminders|reminder list)$(?<!set reminders)"
    ),
    listing_words=written(
        r"(?:(?:what(?:['’]?s)?|which|when(?:['’]s)?|how|many|show|list|read|tell|give|display|view|see|check|hear"
        r"|know|let|get|open|go|walk|through|over|repeat|recite|review|pull|up|out|back|me|us|i|i['’]?d|i['’]?ve"
        r"|we|you|my|our|the|all|any|each|every|everything|anything|are|is|were|was|there|do|did|does|have|had|has|got"
        r"|want|need|like|would|to|on|in|of|for|with|that|and|it|things?|items?|contents?|reminders?|pending|upcoming"
        r"|current|currently|active|next|latest|left|more|now|set|made|put|added|saved|scheduled|coming|so|far|please"
        r"|again|still|about)\b[,:]? ?)+"
    ),
    looks=[
        written(
            r"(?:(?:do|did) (?:i|we|you) (?:already |still )?(?:have|set|make|add|create)(?: up)?"
            r"|have (?:i|you) (?:got|set)|is there|are there|when(?: is|['’]s)|what time is|find|show(?: me)?) "
            r"(?:an?|any|my|the) (?:next (?!week|month|\w+day))?(?P<which>.*\breminders?\b.*)"
        ),
        written(r"(?:(?:show|list|what are) )?(?:me )?(?P<which>(?:to\w+|\w+day)['’]s reminders)"),
        written(
            r"(?:is|are|(?:check|see|check to see|tell me) (?:if|whether)) (?P<which>.+?) (?:is )?(?:already )?"
            rf"(?:on|in) my {_LIST}"
        ),
        written(rf"(?:check|search) my {_LIST} for (?P<which>.+)"),
    ],
)
