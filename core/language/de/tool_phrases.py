"""German phrases of people who want a tool."""

from core.language.tool_phrases import ToolPhrases

WORDS = ToolPhrases(
    by_tool={
        "memorize": r"\b(merke?n?|vergiss|vergessen|notier\w*|notiz|speicher\w*|gedächtnis|lösch\w*"
        r"|ab (jetzt|sofort)|künftig)\b",
        "list": r"listen?\b|einkaufszettel|\babhaken",
        "moment": r"\b(pinne?|(an|ge|ange)pinn\w+|anhefte\w*|angeheftet\w*|hefte?|momente)\b"
        r"|\bspeicher\w* (die|diese) antwort",
        "task": r"\b(im hintergrund|meine aufgaben|hintergrundaufgabe|melde dich,? (wenn|sobald))",
        "notes": r"\b(notizen|(der|die|meiner?) notiz|vault|pdf)\b",
        "agenda": r"\b(tagesplan|agenda|steht heute an|habe? ich heute|mein(en)? tag)\b",
        "focus": r"\b(fokus\w*|konzentrier\w+|nicht stören)\b",
        "nudges": r"\b(ruhezeit\w*|schreib mir (nicht|seltener|weniger)|(keine|weniger) nachrichten"
        "|tagesübersicht|briefing)",
        "introspect": r"\b(wie sicher bist|woher (wei(ß|ss)t|hast) du|warum hast du)",
        "associate": r"\b(zusammenhang|verbindest du|verbindung zwischen)",
        "autobiography": r"\bmeine (lebens)?geschichte|\bich mich verändert",
        "calendar": r"kalender|\btermine?\b|\b(habe? ich|bin ich) .{0,30}\b(zeit|frei)\b",
        "send_email": r"\b(e-?)?maile?\b",
        "files": r"\b(dateien|datei|zippe?n?)\b|ordner\b",
        "run_command": r"\b(befehl|skript|speicherplatz|neu ?starten)\b|\bstarte .{0,30} neu",
        "code": r"\bdein\w* quell(code|text)",
    },
)
