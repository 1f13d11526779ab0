"""What French questions and statements show to recall."""

from core.language.recall.wording import PeriodWords, Wording

WORDS = Wording(
    language="fr",
    function_words="""
        le la les l un une des du de d et ou mais à au aux en dans sur avec pour par chez est sont était suis ai as
        avons ont ne n pas je j mon ma mes me m moi nous notre nos tu ton ta tes te vous votre il elle ils son sa ses
        se ce c cette ça que qu qui quoi quand quel quelle quels quelles comment combien pourquoi très plus aussi
    """,
    everyday_words="""
        accord aide aider aime aller alors an année après aujourd autre avant avoir beaucoup besoin bien bon bonjour
        bonne chose comme demain deux déjà dire dit dois donc encore être faire fait faut fois grand heure hier hui
        ici idée jamais jour journée juste maintenant matin merci mieux minutes mois nom non noté nouveau nouvelle
        nuit oublier oui parler pense petit peu peut peux plaît premier prendre question rappeler rien sais savoir
        semaine si soir sûr temps toujours tous tout trois trop va vais veux voici voir vraiment lundi mardi mercredi
        jeudi vendredi samedi dimanche janvier février mars avril mai juin juillet août septembre octobre novembre
        décembre
    """,
    question_opening=(
        "((à|de|dans|avec|pour|depuis|en) )?(qui|quoi|quel(le)?s?|combien)|où|comment|pourquoi|qu'est-ce|est-ce"
        r"|quand (est|ai|dois|a)|c'est (quoi|qui|quand|où)|\w+-(je|tu)|tu te (souviens|rappelles)|dis-moi (qui|quand"
        "|où|quel(le)?|comment|ce)"
    ),
    only_asking=(
        "souviens|rappelles?|s'il (te|vous) plaît|dis|dit|raconté|mentionné|sais|quel(le)?s?|combien|quand|quoi"
        "|comment|pourquoi|où|déjà|(genre|type|sorte) de"
    ),
    first_person="je|j(?=')|mon|ma|mes|mien(ne)?s?",
    personal="nous|notre|nos|moi|me|m(?=')|on (a|avait)|souviens|mentionné",
    looking_back=(
        r"(j'ai|ai-je|je t'ai|t'ai-je|avons-nous|nous avons|on a|tu (m')?as|as-tu) (\w+\xe9e?s?|dit|fait|mis|pris"
        "|vu|eue?|lu|écrit)|j'avais|avais-je|te (souviens|rappelles)"
    ),
    advice=r"comment (je|est-ce que je|puis-je|faire|\w+-je)|devrais|(peux|pourrais)-tu|tu peux",
    broad="(sur|de) (moi|nous)|qui suis-je",
    past=(
        r"avant|auparavant|autrefois|précédent\w*|précédemment|ancien(ne)?s?|à l'origine|à l'époque|(mon"
        r"|ma) (derni\w+|ex)|étai(t|ent) (mon|ma|mes)|habitais|vivais|travaillais|avais"
    ),
    when="quand|combien de temps|quel(le)? (année|mois|jour|date|heure)",
    time_words=(
        r"hier|aujourd'hui|demain|il y a|derni\w+|prochaine?|récemment|depuis|semaines?|mois|ans?|années?|week-end"
        "|lundi|mardi|mercredi|jeudi|vendredi|samedi|dimanche"
    ),
    reference_opening=(
        "oui|ouais|non|d'accord|ok|ça|cela|elles?|ils|les deux|parce que|moi aussi|(le|la) (premier|première"
        "|deuxième|seconde?|troisième|dernier|dernière|même)|l'autre"
    ),
    taking_back_opening=(
        r"((non|oh|ah|oups|pardon|désolée?|attends)\W+)*(en fait|correction|je (voulais|veux) dire|plutôt|finalement"
        r"|je me suis trompée?|tout compte fait)|non\W+attends|oups"
    ),
    change=(
        r"(ne |n')\w+ plus|au lieu d\w|désormais|dorénavant|à partir de maintenant|correction|(report|décal|déplac"
        "|annul|déménag|démissionn|remplac|renomm|prolong|augment|baiss)(é|ée)s?|(ai|a|avons|ont) (changé|quitté"
        "|arrêté|rompu)"
    ),
    present=r"maintenant|actuellement|en fait|(mon|ma|notre|le|la) nouve\w+",
    periods=PeriodWords(
        months=(
            "janvier",
            "février",
            "mars",
            "avril",
            "mai",
            "juin",
            "juillet",
            "août",
            "septembre",
            "octobre",
            "novembre",
            "décembre",
        ),
        weekdays=("lundi", "mardi", "mercredi", "jeudi", "vendredi", "samedi", "dimanche"),
        counts=("une?", "deux", "trois", "quatre", "cinq", "six"),
        units=("jours?", "semaines?|week-?end", "mois", "ans?|années?"),
        dates=(
            "<day>(er)? <month>( <year>)?",
            "<month> <year>",
            "(en|de|depuis|début|fin) <month>( <year>)?",
            "(en|de|été|hiver|printemps|automne) <year>",
        ),
        ago=("il y a <count> <unit>",),
        last=("<unit> (dernier|dernière|passée?)",),
        this=("ce(t|tte)? (?!jour)<unit>",),
        on_weekday=("<weekday>(?! prochain)",),
        days_ago={"avant-hier": 2, "hier": 1, "aujourd'hui|ce matin": 0},
    ),
)
