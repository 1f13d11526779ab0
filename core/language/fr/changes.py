"""French for asking that something be added, ticked off, removed or moved."""

from core.language.changes import Changes

WORDS = Changes(
    add="ajoute[rz]?|mets|il nous faut",
    tick="coche[rz]?|j'ai acheté",
    untick="décoche[rz]?",
    remove="enlève|enlever|retire[rz]?|supprime[rz]?|annule[rz]?",
    clear="vide[rz]?",
    move="déplace[rz]?|décale[rz]?|reporte[rz]?",
    filler="s'il (te|vous) plaît|les?|la|l|une?|m[ae]s?|mon|notre|à|au|des?|du|d|sur|dans|pour|aussi|peux[- ]tu",
    list="liste",
    reminder="rappel",
    event="rendez[- ]vous",
    conjunction="et|puis",
    negation="ne|n|pas|jamais|non",
)
