"""English words for a person's settings."""

from core.language.setting_requests import SettingWords

_ZONE = r"(?:my |the )?time ?zone"
_HUSH = (
    r"(?:no (?:more )?(?:messages|nudges|notifications|pings)|(?:be|stay|keep) quiet|quiet hours|leave me alone"
    r"|(?:don'?t|do not|never) (?:(?:message|text|nudge|ping|disturb|bother|contact|write to) me|disturb"
    r"|send me (?:any )?(?:messages|nudges|notifications|anything)))"
)
_QUIET_HOURS = r"(?:(?:set|change|make) )?(?:my |the )?quiet hours(?: to| are)?"
_BRIEF = r"(?:(?:a|my|the) )?(?:(?:daily|morning) )?brief(?:ing)?"
_NUDGES = r"(?:the |your |my )?nudges"

WORDS = SettingWords(
    requests={
        "timezone <place>": [
            rf"(?:set|change|switch|update) {_ZONE} to <place>",
            r"my time ?zone is (?:now )?<place>(?: now)?",
            r"(?:i'?m|i am) (?:now )?in the <place> time ?zone(?: now)?",
        ],
        "timezone": [r"what(?:'s| is) my time ?zone", r"(?:what|which) time ?zone am i (?:in|set to)"],
        "language <language>": [
            r"(?:speak|talk)(?: (?:to|with) me)?(?: in)? <language>(?: (?:to|with) me)?",
            r"(?:let'?s (?:speak|talk in)|always (?:answer|reply|respond|write)(?: to me| me)? in) <language>",
            r"(?:answer|reply|respond|write)(?: to me| me)? in <language> from now on",
            r"from now on (?:answer|reply|respond|write)(?: to me| me)? in <language>",
            r"(?:set|change|switch) (?:my |the |your )?language to <language>",
        ],
        "language auto": [r"(?:speak|answer in|reply in|use) (?:whatever|the) language i (?:write|use)(?: in)?"],
        "quiet off": [r"no (?:more )?quiet hours", r"(?:turn off|switch off|disable|remove) (?:my |the )?quiet hours"],
        "quiet <start>-<end>": [
            rf"(?:{_HUSH}|{_QUIET_HOURS}) (?:from |between |after )?<start>(?: to | until | and | ?[-–] ?)<end>",
            rf"{_HUSH} after <start> (?:and|or) before <end>",
            rf"{_HUSH} before <end> (?:and|or) after <start>",
        ],
        "quiet <start>-": [rf"{_HUSH} (?:after|past|later than) <start>"],
        "quiet -<end>": [rf"{_HUSH} (?:before|earlier than) <end>"],
        "nudges off": [
            r"stop (?:nudging me|sending me nudges|(?:messaging me|writing(?: to me)?) first)|no (?:more )?nudges",
            rf"(?:stop|turn off|switch off|disable) {_NUDGES}|(?:turn |switch )?{_NUDGES} off",
            r"(?:don'?t|do not|never) (?:nudge me|(?:message me|write(?: to me)?) first)(?: any ?more)?",
        ],
        "nudges on": [rf"(?:turn on|switch on|enable) {_NUDGES}|(?:turn |switch )?{_NUDGES} (?:back )?on"],
        "nudges less": [r"(?:send me )?(?:fewer|less) nudges|(?:nudge|message) me less(?: often)?"],
        "nudges more": [r"(?:send me )?more nudges|nudge me more(?: often)?"],
        "brief off": [rf"(?:stop(?: sending(?: me)?)?|turn off|switch off|cancel|no more) {_BRIEF}s?"],
        "brief <time>": [
            rf"(?:send me|send|give me|i want|i'd like) {_BRIEF}(?: every (?:day|morning))? at <time>(?: every day)?",
            rf"(?:set|move|change) {_BRIEF} (?:to|for) <time>",
            r"(?:daily|morning) brief(?:ing)? at <time>",
            r"brief me every (?:day|morning) at <time>",
        ],
        "home": [r"(?:make|use|set) this(?: chat)?(?: as)? my (?:home|main) chat"],
    },
    politeness=r"please|thanks|thank you|can you|could you|from now on|ok|hey",
    can_you=r"\b(?:can|could) you\b",
    plea=r"please|from now on|always|language|\b(?:to|with) me\b",
    hours=["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"],
    on_the_hour=r"o'?clock",
    morning=r"(?<![a-z])a ?m\b|in the morning",
    afternoon=r"(?<![a-z])p ?m\b|in the afternoon",
    night=r"at night|in the evening",
    noon=r"noon|midday",
    midnight="midnight",
)
