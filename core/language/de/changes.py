"""German for asking that something be added, ticked off, removed or moved."""

from core.language.changes import Changes

WORDS = Changes(
    add="füge?|setze?|schreibe?|hinzufügen|wir brauchen",
    tick="hake?|abhaken|erledigt|gekauft",
    untick="wieder öffnen",
    remove="entferne?n?|lösche?n?|streiche?n?|storniere?n?",
    clear="leere?n?",
    move="verschiebe?n?|verlege?n?",
    filler="de[rnms]|die|das|eine?[nm]?|meine?[nmr]?|unsere?[nmr]?|auf|von|vom|aus|zu[mr]?|an|ab"
    "|hinzu|ist|bitte|auch|noch|kannst du",
    list="liste",
    reminder="erinnerung",
    event="termin|kalender",
    conjunction="und|dann",
    negation=r"nicht|nie(mals)?|kein\w*|nein",
)
