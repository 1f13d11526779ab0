"""Spanish greetings, farewells and thanks."""

from core.language.social import Social

WORDS = Social(
    farewell="adiós|hasta (luego|pronto|mañana|la próxima)|nos vemos|chau|cuídate|chao",
    greeting="hola|buen(os)? días?|buenas tardes|buenas(?! noches)",
    thanks="((muchas|muchísimas|mil) )?gracias( de nuevo)?( por (todo|eso|ayudarme|(la|tu|su) (ayuda|información"
    "|respuesta)))?|te lo agradezco|muy amable|perfecto|entendido|de acuerdo|muy bien|estupendo|ja(ja)+"
    "|(vale|genial|bien|listo)(?=,? (muchas )?gracias)",
    assent="vale|genial|bien|listo|excelente|buenísimo",
    filler=r"\b(pues|y(?= \w))\b",
)
