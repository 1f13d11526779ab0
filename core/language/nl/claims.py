"""How a model says in Dutch that it has changed a reminder or a list."""

from core.language.claims import Claims

WORDS = Claims(
    promises_to_remind=r"\bik (herinner je|zal je\b.{0,80}?herinneren)",
    reports_a_reminder=r"\bherinnering\b.{0,80}?\b(ingesteld|aangemaakt)",
    reports_a_list=r"lijst(je)?\b.{0,80}?\b(toegevoegd|gezet|verwijderd)|\btoegevoegd aan\b.{0,40}?lijst",
    hedge=r"\b(niet|geen|als|kan|wil|al|gisteren)\b",
    afterthought=r"^[^,;]*(\?|\b(niet|als|zodra)\b)",
    kept_list=r"\b(je|jouw) \w*lijst|boodschappenlijst",
    request=r"\b(herinner m(e|ij)|voeg|zet|verwijder)\b|\bkun je\b",
    remind_me=r"(?<!ik )\b(herinner|wek) (me|mij|ons)\b(?!.{0,20}\b(wat|wie|hoe|waar)\b)|\bje (me"
    r"|mij)\b.{0,80}\bherinneren"
    r"|\b(zet|maak|stel) een (herinnering|wekker)",
    when=r"\b(om \w|\d:\d\d|over \w+ (minu|uur|dag)|((over)?morgen\w*|vanavond|straks|elke|\w+dag)\b)",
    done=r"gedaan|geregeld|genoteerd|klaar",
    no_request=r"\W*(bedankt|vertaal|schrijf|leg)\b|.*\?\s*$",
    about_reminders="herinner",
    about_lists="lijst|voeg|kopen",
)
