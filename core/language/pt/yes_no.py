"""Portuguese for yes and no, as a whole answer."""

from core.language.yes_no import YesNo

WORDS = YesNo(
    yes="sim|claro( que sim)?|pode( sim| ser| enviar| mandar| fazer)?|com certeza|de acordo|envi[ae]|aprov(ar|ado|o)"
    "|mand[ae]|(tá|está) (bom|bem)",
    no="(melhor |claro que )?não( envi[ae]| mande| faça| pode)?|cancel[ae]r?|recusar|deixa (pra|para) lá",
    everything="(para |a )?(tud[o]|tod[oa]s|amb[oa]s|os dois|as duas)( el[ea]s)?",
    courtesy="por favor|obrigad[oa]",
    unclear="da|ano|né",
)
