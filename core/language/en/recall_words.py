"""What English questions and statements show to recall."""

from core.language.recall.wording import PeriodWords, Wording

WORDS = Wording(
    language="en",
    function_words="""
        the a an and or but of to in on at for with from about is are was were be been am do does did have has had
        will would can should not no i my me we our you your he she it they this that these there what who when where
        which why how
    """,
    everyday_words="""
        able actually add afternoon ago almost already also always amazing another answer anyone anything around ask
        away back bad become begin believe best better big bit bring buy call care case change check choose come
        continue cool could course cut day decide different done early easy either else end enough even evening ever
        every everyone everything example explain far feel felt find fine first follow forget found free full fun get
        give glad go goes going gone good got great guess half happen happy hard hear hello help hey hi high hold home
        hope hour idea important instead interesting keep kind knew know large last late later learn least leave left
        less let life like line list little ll long look lot love made main make many matter may maybe mean meet
        message might mind minute moment month morning move much must name need never new next nice night note nothing
        number often ok okay old one open part people perhaps person pick place plan please point possible pretty
        probably problem put question quick quite rather re read ready real really reason recall remember remind reply
        right run said saw say second see seem seen send set several short show side simple since small someone
        something sometimes soon sorry sound start stay step still stop stuff sure take talk tell thank thing think
        though thought three time today together told tomorrow tonight took top try turn two understand us use usual
        ve wait want watch way week weekend well went whole wish without wonder word work world would write wrong yeah
        year yes yesterday yet monday tuesday wednesday thursday friday saturday sunday january february march april
        june july august september october november december
    """,
    question_opening=(
        "(what|who|whose|when|where|which|why|how|(do|did|does|have|is|are|was|were) (i|we|you|my|our|the)|(tell"
        "|remind) me (what|who|when|where|which|how|about))s?"
    ),
    only_asking=(
        "remember|recall|please|tell|told|say|said|know|mention(ed)?|pinned|would|could|might|likely|how (many|much"
        "|long|often)|(kind|type|sort)s? of"
    ),
    first_person="i|my|mine",
    personal="we|our|us|remember|said|told|mentioned|earlier|about me",
    looking_back=(
        "(did|have|had) (i|we)|did you (say|tell|suggest|recommend)|do you (remember|recall)|(i|we|you) (said|told"
        "|mentioned|suggested|recommended)"
    ),
    advice="how (do|can|could|would) i|should i|(can|could|would) you",
    broad="about (me|us|myself)|who am i",
    past=(
        "before|use[d]? to|previous(ly)?|former(ly)?|earlier|originally|back then|in the past|my (old|last|ex)"
        r"|(where|what|who|which \w+) (did i|was my|were my)"
    ),
    when="when|how long|(what|which) (year|month|day|date|time)",
    time_words=(
        "yesterday|today|tonight|tomorrow|ago|last|next|recently|since|week|weeks|month|months|year|years|weekend|monday|tuesday"
        "|wednesday|thursday|friday|saturday|sunday"
    ),
    reference_opening=(
        "yes|yeah|yep|no|nope|sure|ok(ay)?|it|that|those|they|he|she|both|either|same|me too|because|the (first"
        "|second|third|last|other|former|latter)|let'?s (do|go with|take)"
    ),
    taking_back_opening=(
        r"((no|oh|oops|sorry|wait)\W+)*(actually|correction|i meant?|make (that|it)|scratch that"
        r"|on second thoughts?)|no\W+wait|oops"
    ),
    change=(
        "no longer|any ?more|instead|from now on|these days|correction|rescheduled|postponed|cancell?ed|quit"
        "|broke up|moved|changed|switched|updated|renamed|replaced|extended|pushed|(increased|decreased|improved"
        r"|raised|lowered|reduced|dropped|risen|grown|gone (up|down)) (\w+ ){0,3}to"
    ),
    present="now|actually|(my|our|the) new",
    periods=PeriodWords(
        months=(
            "january|jan",
            "february|feb",
            "march|mar",
            "april|apr",
            "may",
            "june|jun",
            "july|jul",
            "august|aug",
            "september|sep",
            "october|oct",
            "november|nov",
            "december|dec",
        ),
        weekdays=("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"),
        counts=("a|one", "two", "three", "four", "five", "six"),
        units=("days?", "weeks?|weekend", "months?", "years?"),
        dates=(
            "<day>(st|nd|rd|th)? (of )?<month>(,? ?<year>)?",
            "<month> <day>(st|nd|rd|th)?(,? ?<year>)?",
            "<month>,? ?<year>",
            "(in|during|last|of|since|early|late) <month>( <day>(st|nd|rd|th)?)?(,? ?<year>)?",
            "(in|during|of|summer|winter|spring|autumn|fall) <year>",
        ),
        ago=("<count> <unit> ago",),
        last=("last (?!day)<unit>(?<!s)",),
        this=("this (?!day)<unit>",),
        on_weekday=("(last|on) <weekday>",),
        days_ago={"yesterday|last night": 1, "today|this morning": 0},
    ),
)
