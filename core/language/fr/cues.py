"""French cues to a message's place in the conversation."""

from core.language.cues import Cues

WORDS = Cues(
    reminding=r"\b(rappel(le|ez)[- ](le[- ])?(moi|nous)|(me|nous) (le )?rappeler|(un|mes|le|les) rappels?"
    r"|préviens[- ]moi|réveille[- ]moi|fais[- ]moi penser|oublie pas)\b",
    first_person=r"\b(j'|m'|(je|moi|me|mon|ma|mes|nous|notre|nos)\b)",
    about_self=r"\b(que|quoi|quand|où|qui|quel(le)?s?|comment|souviens|sais|dis[- ]moi)\b.{0,80}\b(mon|ma|mes"
    r"|(sur|de) moi|ai-je|suis-je|j'ai|j'habite|je t'ai)\b",
    refers_back=r"^(et|mais|alors|donc|pourquoi)\b|-(le|la|les|lui)\b|\b(ça|cela|ceci|celui|celle|ceux|cet(te)?"
    r"|ces|ils|elles?|eux|lui|ci-dessus|avant|encore|plutôt|plus|même|tu as dit|continue|résum\w+"
    r"|(le |la |l')(premi(er|ère)|deuxième|seconde?|troisième|derni(er|ère)|autre))\b",
    asking=r"(qu'est-ce|est-ce|c'est quoi|quel(le)?s?|combien|pourquoi|explique|traduis)\b",
    correction=r"\W*(non\W+)?(c'est (faux|incorrect)|(ce n'est|c'est) pas (ça|vrai|correct|exact|ce que)"
    "|je voulais dire|tu (te trompes|t'es trompé|as (mal compris|tort)|n'as pas compris)"
    r"|je n'ai pas (dit|demandé)|faux\W*$)|\W*non\W+j'ai (dit|demandé)",
    bare_reference="(fais|corrige|change|explique|répare)[- ](le|la|ça|cela)|et (ça|cela)",
    undo="(annuler?|défaire|défais)( ça| cela|-le)?(,? (s'il te plaît|stp))?|reviens en arrière",
    choice=r"(le |la |l')?(option |numéro )?(?P<place>\w+)( option)?(,? (s'il te plaît|stp))?",
    places=("premier|première", "deuxième|seconde?", "troisième"),
    off="fin|arrêter?|terminer|désactiver",
    duration=r"(\b(pendant|pour) )?\b(?P<number>\d{1,4}) ?(minutes?|(?P<hours>heures?))\.?$",
)
