"""How a model says in French that it has done something, and how people ask for it."""

from core.language.claims import Claims, Deed

_NEAR = ".{0,80}?"
_TIMED = (
    "(créé|programmé|défini|mis|réglé|ajouté|enregistré|planifié|configuré|fixé|déplacé|décalé|modifié"
    r"|reporté|annulé|supprimé)e?s?\b"
)
_LISTED = r"(ajouté|rajouté|mis|noté|inscrit|retiré|enlevé|supprimé|rayé|coché|vidé|renommé|créé)e?s?\b"
_I_HAVE = r"\b(j'ai|je (t'|l'|les |vous |te l')ai) (bien |aussi )?"
_A_REMINDER = r"(rappel|alarme|réveil)s?\b"

WORDS = Claims(
    promises_to_remind=r"\bje (te|vous) (le )?rappellerai\b|\bje (te|vous) le rappelle\b"
    r"|\bje vais (te|vous) (le )?rappeler|\b(tu recevras|vous recevrez"
    r"|je (t'|vous )enverrai) un rappel|\bje (te|vous) rappelle (demain|ce soir|à \d|dans \d)",
    promises_to_speak=r"\bje (te|vous) (préviendrai|réveillerai)\b",
    reports_a_reminder=rf"{_I_HAVE}{_TIMED}{_NEAR}\b{_A_REMINDER}"
    rf"|^\W*(\w+\W+)?(?<!un )(?<!une ){_A_REMINDER} (bien )?{_TIMED}"
    rf"|\b(ton|votre|le|un|l')\s?{_A_REMINDER}{_NEAR}\b(est|a (bien )?été) (bien "
    f"|maintenant )?{_TIMED}"
    rf"|\bje viens de (te )?(créer|programmer|mettre){_NEAR}\b{_A_REMINDER}"
    rf"|^c'est (fait|noté)\W+{_A_REMINDER} {_TIMED}",
    reports_a_list=rf"({_I_HAVE}|\b(a|ont) (bien )?été |\bc'est "
    rf"|^\W*(\w+\W+){{0,2}}(?=\w+ (à|de|sur) )){_LISTED}{_NEAR}\bliste\b"
    r"|\b(est|sont) (maintenant|désormais) (sur|dans) (ta|votre|la) liste"
    rf"|\bliste\b{_NEAR}\b(a été|est) {_LISTED}"
    rf"|\bje viens d(e |')(l')?(ajouter|mettre|retirer|supprimer){_NEAR}\bliste\b",
    filler=r"\b(pas de (problème|souci)s?|ne t'inquiète pas)\b",
    hedge=r"\b(ne|pas|aucune?|si|dès que|peux|pourrais|veux|voulez|déjà|hier|dis-moi)\b|\bn'",
    afterthought=r"^((?![,;—–]| - | (pour|de|que|et) ).)*(\?|\b(si|déjà|hier)\b)|\bdès que (tu|vous)"
    r"|, si (tu|vous)\b",
    other_sense=r"^\W*un rappel est|\brappel (du |de |des )?vaccin",
    kept_list=r"\b(ta|votre|notre) liste|liste de (courses|tâches)",
    as_it_stands=r"\best (bien )?(programmé|réglé|fixé)e?",
    request=r"\b(rappelle|rappelez|préviens|réveille)[- ](moi|nous)|\b(peux|pourrais|pouvez)\b.{0,20}\b(rappeler"
    r"|ajouter|mettre|retirer|supprimer|déplacer|annuler)|(^|[,.!?;] |\b(et|puis) )(r?ajoute|mets|retire"
    r"|enlève|supprime|raye|coche|déplace|décale|annule|crée)\b",
    remind_me=r"\b((rappelle|rappelez|préviens|réveille)[- ](le[- ])?(moi|nous)|(peux|pourrais|pouvez)\b.{0,10}(me"
    r"|nous)"
    r" (le )?(rappeler|réveiller)|tu me rappelles)\b(?!,? (ce qu|quel|comment|où|qui|pourquoi|combien|quand est))"
    r"|\b(mets|crée|programme|ajoute)([- ]moi)? (un rappel|une alarme|un réveil)",
    when=r"\b(\d+ ?h(eures?|\d\d)?\b|\d:\d\d|le \d|dans \w+ (minute|heure|jour)|(moi|nous|rappeler) (de |d')\w+(er"
    r"|ir|re)\b"
    r"|(demain|ce soir|midi|plus tard|chaque|tous les|(lun|mar|mercre|jeu|vendre|same)di|dimanche)\b)",
    done=r"c'est (fait|noté)|(bien )?noté|fait(?= ?[!.,])",
    setting=Deed(
        asks=r"\b(mets|mettre|règle|régler|change|changer|passe)\b.{0,30}(fuseau|langue|heures calmes)",
        reports=rf"{_I_HAVE}(mis|réglé|changé|modifié|défini|passé) (à jour )?(ton|votre|le|la|tes|vos) (fuseau"
        rf"|langue|heures calmes)"
        r"|\bfuseau( horaire)? (a été |est (maintenant|désormais) )?(réglé|changé|modifié|défini)",
    ),
    forgetting=Deed(
        asks=r"\b(oubliez?(?! pas)|efface|supprime)\b|\bpeux.{0,10}(oublier|effacer)",
        reports=rf"\bj'ai (tout oublié|oublié tout)|{_I_HAVE}(tout )?(effacé|supprimé){_NEAR}\bde ma mémoire",
    ),
    email=Deed(
        asks=r"\b(envoie|envoyer|écris|écrire)\b.{0,40}(mail|courriel)",
        reports=r"\b(j'ai|je lui ai) (bien )?envoyé (l'|le |un |ton |votre )(e-?mail|mail|courriel)"
        r"|^\W*(\w+\W+)?(le )?(e-?mail|mail|courriel) (a (bien )?été |est )?(envoyé|parti)",
    ),
    no_request=r"\W*(est-ce|qu'est|quel(le)?s?|quand|comment|pourquoi|montre|merci|traduis|écris|rédige|explique"
    r"|résume)\b|.*\?\s*$",
    about_reminders="rappel|alarme|réveil",
    about_lists=r"liste|\b(r?ajoute|mets|retire|acheter|besoin|faut|oui|aussi)\b",
)
