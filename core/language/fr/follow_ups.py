"""French words for what became of an event, and for answering a nudge."""

from core.language.follow_ups import FollowUps

_WENT = r"s'est (\w+ ){0,2}(bien|mal) passée?\b"

WORDS = FollowUps(
    light="le|la|les|l|une?|mon|ma|mes|notre|de|du|des|d|chez|avec|pour|et|anniversaire",
    called_off=r"annulé|reporté(?!d)e?\b|n'(aura|a) (pas|plus) lieu|tombée? à l'eau",
    pointing_back=r"^\W*(finalement,? )?(annulé|c'est|ça|il|elle|ils)\b",
    changed=r"\b(décalée?|déplacée?|avancée?|maintenant|finalement|plutôt)\b",
    outcome=rf"{_WENT}|\b(était|a été) (\w+ )?(bien|super|génial|nul|horrible)|\bj'ai (réussi|raté|échoué)"
    r"|\best (finie?|terminée?)\b",
    how_it_went=rf"^\W*(\w+\W+)?(ça|tout) {_WENT}|^\W*j'ai réussi\W*$",
    other_time=r"\b(la dernière fois|l'an dernier|j'espère)\b",
    long_events=r"\b(mariage|fête|vol|voyage|déménagement|chirurgie|tournoi|enterrement)\b",
    grief="enterrement|obsèques|funérailles|inhumation|euthanas",
    own_birthday="mon anniv(ersaire)?",
    answering=r"\W*((très|plutôt|assez|pas|trop) )*(oui|non|pas encore|bien|super|mal|nul|merci|c'est fait"
    r"|c'était|ça (a été|s'est|va)|j'ai (réussi|raté))\b",
    stop="(arrêter?( ça| de (demander|m'écrire))?|ne m'écris plus|laisse[- ]moi tranquille)( s'il te plaît| stp)?",
    less="moins de (ça|ceci|cela)",
    useful="(très )?utile",
)
