"""Portuguese for asking that something be added, ticked off, removed or moved."""

from core.language.changes import Changes

WORDS = Changes(
    add="adicion[ae]r?|põe|coloca|coloque|precisamos de",
    tick="marca|marque|risca|risque|comprei",
    untick="desmarca|desmarque",
    remove="remov[ae]r?|tir[ae]r?|apaga|apague|exclu[ai]|cancel[ae]r?",
    clear="limp[ae]r?|esvazi[ae]",
    move="mov[ae]r?|mud[ae]|adi[ae]",
    filler="[oa]s?|uma?|meu|minha|noss[oa]|à|ao|d[eoa]s?|n[oa]|para|já|por favor|também|pode",
    list="lista",
    reminder="lembrete",
    event="evento",
    conjunction="e|depois",
    negation="não|nunca|nem|jamais",
)
