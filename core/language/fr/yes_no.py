"""French for yes and no, as a whole answer."""

from core.language.yes_no import YesNo

WORDS = YesNo(
    yes="oui|ouais|d'accord|bien sûr|vas[- ]y|allez[- ]y|fais[- ]le|envoie([- ]l[ea])?|j'approuve|approuver",
    no="non|(surtout|plutôt) pas|pas question|annuler?|refuser|laisse tomber|n'envoie pas",
    everything="(à |pour )?(tou(t|s|tes)( les deux)?|les deux)",
    courtesy="s'il (te|vous) plaît|stp|svp|merci",
    unclear="y",
)
