"""Spanish for asking that something be added, ticked off, removed or moved."""

from core.language.changes import Changes

WORDS = Changes(
    add="añade|añadir|agregar?|pon|apunta|necesitamos",
    tick="tachar?|marcar?|compré|hecho",
    untick="desmarcar?",
    remove="quitar?|borrar?|eliminar?|cancelar?",
    clear="vacía|vaciar",
    move="mueve|mover|pasa|cambia|aplaza|pospón",
    filler="el|l[oa]s?|una?|mis?|nuestr[oa]|al?|del?|en|para|ya|por favor|también|puedes",
    list="lista",
    reminder="recordatorio",
    event="cita|evento|calendario",
    conjunction="y|luego",
    negation="no|nunca|ni|jamás",
)
