"""French greetings, farewells and thanks."""

from core.language.social import Social

WORDS = Social(
    farewell="au revoir|à (bientôt|plus tard|plus|demain|la prochaine|tout à l'heure)"
    "|bonne (nuit|journée|soirée)|bon week-?end",
    greeting="(re)?bonjour|bonsoir|salut|coucou",
    thanks="(un grand |mille )?mercis?( beaucoup| bien| infiniment| encore| à toi| à vous"
    "| mille fois)*( pour (tout|ça|l'info|(ton|votre|l') ?(aide|info)|(ta|la) réponse))?"
    "|je (te|vous) remercie|d'accord|parfait|très bien|ça marche|c'est noté|mdr"
    "|(super|génial|top|nickel)(?=,? merci)",
    assent="super|génial|top|nickel|compris|entendu|bien reçu",
    filler=r"\b(et|alors)\b",
)
