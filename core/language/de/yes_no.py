"""German for yes and no, as a whole answer."""

from core.language.yes_no import YesNo

WORDS = YesNo(
    yes="ja(wohl)?|jep|jo|(na )?klar|gerne?|einverstanden|in ordnung|genehmig(t|en)|mach (das|es)|tu (das|es)"
    "|(schick|send)e? (es|sie)( ab)?|abschicken|leg los"
    "|mach|senden",
    no="nein|nee|nö|(lieber|besser|bitte|doch) nicht|nicht (senden|schicken|abschicken)|auf keinen fall"
    "|abbrechen|ablehnen|lass (es|das)( lieber| sein)?"
    "|stopp",
    everything="(zu )?(alle[sn]?|beide[sn]?)( davon)?",
    courtesy="bitte|danke",
    unclear="da|nie|ja ja",
)
