"""Spanish for yes and no, as a whole answer."""

from core.language.yes_no import YesNo

WORDS = YesNo(
    yes="sí|claro( que sí)?|vale|dale|de acuerdo|adelante|por supuesto|hazlo|envíal[oa]|mándal[oa]|aprob(ar|ado)"
    "|está bien",
    no="(mejor |claro que )?no( l[oa] (hagas|envíes|mandes))?|cancelar?|cancélalo|rechazar|déjalo",
    everything="(a |con )?(tod[oa]s?|amb[oa]s|l[oa]s dos)( ell[oa]s)?",
    courtesy="por favor|porfa|gracias",
    unclear="y|da|ano|ja( ja)+",
)
