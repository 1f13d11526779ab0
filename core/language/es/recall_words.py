"""What Spanish questions and statements show to recall."""

from core.language.recall.wording import PeriodWords, Wording

WORDS = Wording(
    language="es",
    function_words="""
        el la los las un una unos unas y o pero de del a al en con por para sin sobre desde es son era fue soy estoy
        está están hay he ha has tengo tiene no yo mi mis me nos nuestro nuestra tú tu tus te él ella su sus se le lo
        que quién cuándo dónde adónde cuál cómo cuánto cuántos esto este esta eso ese esa si muy ya más también
    """,
    everyday_words="""
        ahora algo año anotado antes aquí así ayer ayuda ayudar bien buena bueno buenos cada claro cosa cosas creo dar
        decir dejar después día días dice dicho dije dos entonces estar favor gracias gran gusta haber hablar hace
        hacer hasta hecho hola hora hoy idea ir llama luego mañana mejor menos mes minutos mismo mucho nada necesito
        noche nombre nueva nuevo nunca olvidar otra otro parece perfecto poco poder pregunta primero puede puedes
        puedo quiero quieres recordar recuerda saber semana ser siempre solo tarde tener tiempo tienes toda todo todos
        tres va vale vamos ver verdad vez voy lunes martes miércoles jueves viernes sábado domingo enero febrero marzo
        abril mayo junio julio agosto septiembre octubre noviembre diciembre
    """,
    question_opening=(
        "((a|de|en|con|por|para|desde) )?(qué|quién(es)?|(a)?dónde|cuál(es)?|cuánt(o|a)s?)|(cuándo|cómo) (es|era"
        "|fue|se llama|tengo)|sabes|te acuerdas|recuerdas|dime (qué|quién|cuándo|dónde|cuál|cómo)"
    ),
    only_asking=(
        "recuerdas?|acuerdas|por favor|dime|dij(e|iste|imos)|dicho|conté|mencioné|sabes|cuál(es)?|cuánt(o|a)s?"
        "|quién(es)?|cuándo|(a)?dónde|tipo de"
    ),
    first_person=(
        "yo|mí|mis|mí(o|a)s?|conmigo|me (gustan?|encantan?|llamo|toca|duele)|soy|estoy|tengo|tuve|voy|fui|hago"
        "|hice|puse|he|vivo|debo|puedo|quiero|necesito|prefiero|suelo|nací|(qué|dónde|cuánto|cuándo"
        r"|quién)( \w+){0,2} (trabajo|tomo|pago|uso|juego|toco|practico|conduzco|estudio|hablo|llevo)"
        r"|\w{3,}(?<!caf)(?<!beb)(?<!aqu)(?<!all)(?<!porqu)[\xe9\xed]"
    ),
    personal=r"me|nos|nosotr(o|a)s|nuestr(o|a)s?|(?!últimos|próximos|primos|\w*gramos)\w{2,}(amos|emos|imos)",
    looking_back=(
        "dij(e|iste|imos)|conté|mencioné|comenté|hablamos|hice|hicimos|recomendaste|sugeriste|te acuerdas|recuerdas"
        "|(he|hemos|has) (dicho|contado|hecho|mencionado|hablado)"
    ),
    advice=r"cómo (?!se llama|me llamo|es |era )\w+|debería|me conviene|puedes|podrías",
    broad="(de|sobre) (mí|nosotros)|quién soy( yo)?",
    past=(
        "antes|anterior(es|mente)?|antigu(o|a)s?|solía|originalmente|en el pasado|mi (viej(o|a)|últim(o|a)|ex)|(era"
        "|fue|eran) mis?|vivía|trabajaba|tenía"
    ),
    when="cuándo|cuánto tiempo|qué (año|mes|día|fecha|hora)",
    time_words=(
        "ayer|anoche|hoy|mañana|hace|pasad(o|a)|próxim(o|a)|desde|semanas?|mes(es)?|años?|lunes|martes|miércoles"
        "|jueves|viernes|sábado|domingo"
    ),
    reference_opening=(
        "sí|no(?=[,.!]|$)|claro|vale|ok|eso|ella|ell(o|a)s|amb(o|a)s|porque|yo también|(el|la|lo) (primer|segund"
        "|tercer|últim|otr|mism)(o|a)"
    ),
    taking_back_opening=(
        r"((no|ay|uy|ups|perdón|perdona|espera)\W+)*(en realidad|corrección|corrijo|(quise|quería|quiero) decir"
        r"|mejor dicho|me equivoqué|pensándolo bien)|(no|perdón|perdona|espera)\W+(espera|mejor|digo|que sea)|ups"
    ),
    change=(
        r"ya no|en (vez|lugar) de|a partir de ahora|corrección|aplaz\w+|pospu\w+|cancel(é|ó|ad\w+|amos|aron)|mud(é|ó"
        "|ado|amos)|cambi(é|ó|ado|amos|aron)|dej(é|ado|amos) (de|el|la)|rompimos|renuncié|(subi|baja)(do|eron|ron)"
        r"|subió|bajó a|sustitu\w+"
    ),
    present="ahora|actualmente|en realidad|(mi|nuestr(o|a)|el|la) nuev(o|a)",
    periods=PeriodWords(
        months=(
            "enero",
            "febrero",
            "marzo",
            "abril",
            "mayo",
            "junio",
            "julio",
            "agosto",
            "sep?tiembre",
            "octubre",
            "noviembre",
            "diciembre",
        ),
        weekdays=("lunes", "martes", "miércoles", "jueves", "viernes", "sábado", "domingo"),
        counts=("una?", "dos", "tres", "cuatro", "cinco", "seis"),
        units=("días?", "semanas?", "mes(es)?", "años?"),
        dates=(
            "<day> (de )?<month>( (del? )?<year>)?",
            "(en|de|desde|durante|pasado) <month>( (del? )?<year>)?",
            "<month> (del? )?<year>",
            "(en|del?|durante|año) <year>",
        ),
        ago=("hace <count> <unit>",),
        last=("<unit> pasad(o|a)", "(pasad|últim)(o|a) (?!d.a)<unit>"),
        this=("est(e|a) (fin de )?(?!d.a)<unit>",),
        on_weekday=("(el|pasado) <weekday>",),
        days_ago={"anteayer|antier|antes de ayer": 2, "ayer|anoche": 1, "hoy|esta mañana": 0},
    ),
)
