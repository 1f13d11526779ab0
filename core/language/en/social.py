"""English greetings, farewells and thanks."""

from core.language.social import Social

WORDS = Social(
    farewell="(good ?)?bye( bye)?( now| for now)?|good ?night|night( night)?|take care|until next time"
    "|(see|catch) (you|ya|u)( later| soon| around| tomorrow| again)*|talk (to you )?(later|soon)|ttyl"
    "|cya",
    greeting="h(i|ey|ello|iya|owdy|eya)( there| again)?|(good )?morning|good (afternoon|evening)|👋",
    thanks="(many )?thanks?( you| u)?( a lot| a bunch| so much| very much| again)*( for (that|this|it|everything"
    "|helping( me)?|(all )?(the|your) (help|info|answer|time|tip)))?|thx|ty|ta|cheers"
    "|(i )?appreciate (it|that)|much appreciated|ok(ay)?|kk?|got it|great|cool|nice( one)?|perfect"
    "|awesome|lovely|brilliant|sweet|noted|sounds good|will do|alright|lol|ha(ha)+|[👍🙏👌❤😊🙂😂🎉💯]",
    filler=r"\b(oh|ah|and|mate|then)\b",
)
