"""German greetings, farewells and thanks."""

from core.language.social import Social

WORDS = Social(
    farewell="tschü(ss?|ß)i?|tschuess|auf wieder(sehen|hören)|bis (bald|später|dann|morgen|nachher"
    "|zum nächsten mal)|gute nacht|mach'?s gut|schönen (tag|abend)( noch)?|schönes wochenende"
    "|ciao|tschau",
    greeting="hallo( zusammen)?|guten (morgen|tag|abend)|moin( moin)?|grü(ß|ss) (dich|gott)|grüezi|huhu|servus",
    thanks="((vielen|besten|herzlichen|lieben|tausend) )+dank( dir)?( dafür"
    "| für (alles|(die|deine) (hilfe|info|antwort)|den tipp))?|(ich )?danke(schön| schön| sehr| dir"
    "| ihnen| vielmals| nochmal)*( dafür| für (alles|(die|deine) (hilfe|info|antwort)|den tipp))?"
    "|dank dir|alles klar|perfekt|verstanden|wunderbar|sehr gut|klingt gut|in ordnung"
    "|(super|prima|toll|klasse|gut|top)(?=,? (danke|vielen))",
    assent="super|prima|toll|klasse|gut|top|passt|spitze|mach ich",
    filler=r"\b(ach|und|na|dann)\b",
)
