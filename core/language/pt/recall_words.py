"""What Portuguese questions and statements show to recall."""

from core.language.recall.wording import PeriodWords, Wording

WORDS = Wording(
    language="pt",
    function_words="""
        o a os as um uma e ou mas de do da dos das em no na nos nas ao com por pelo pela para sem sobre são era foi
        sou estou está há tenho tem não eu meu minha meus minhas me mim nós nosso nossa você tu te ele ela seu sua se
        que quem quando onde qual quais como quanto quantos isso isto este esta esse essa muito já mais também
    """,
    everyday_words="""
        acho agora ainda ajuda ajudar algo amanhã ano anotado antes aqui assim até bem boa bom cada certo chama claro
        coisa dar depois dia dias disse dizer dois então esquecer estar falar favor faz fazer feito ficar gosto grande
        hoje hora ideia ir lembrar manhã melhor menos mês mesmo minutos nada noite nome nova novo nunca obrigada
        obrigado oi olá ontem outra outro parece pergunta pode posso pouco preciso primeiro quer quero saber semana
        sempre ser sim só tarde tempo ter toda todo três tudo vai vamos ver vez vou segunda terça quarta quinta sexta
        feira sábado domingo janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro
    """,
    question_opening=(
        "((a|de|do|em|com|por|para|desde|o) )?(que|quem|onde|qual|quais|quant(o|a)s?)|cadê|aonde|(quando|como) (é"
        r"|era|foi|se chama)|(você )?(sabe|lembra|se lembra) (d\w|que|qual|onde|quando)"
    ),
    only_asking=(
        "lembras?|por favor|diga|diz|disse|contei|falei|mencionei|sabes?|quais|quant(o|a)s?|a?onde|cadê|tipo de"
    ),
    first_person=(
        "eu|meus?|minhas?|mim|comigo|sou|estou|tenho|tive|vou|fui|faço|fiz|moro|devo|posso|quero|preciso"
        r"|prefiro|gosto|nasci|\w{3,}ei"
    ),
    personal=r"me|n\xf3s|noss(o|a)s?|a gente|(?!últimos|próximos|primos|\w*gramos)\w{2,}(amos|emos|imos)",
    looking_back=(
        "(eu|te|você|lhe) (disse|falou|sugeriu|recomendou)|disseste|dissemos|falamos|conversamos|fiz|fizemos"
        r"|\w{3,}ei|(você|se|te) lembras?|lembras?-(se|te)"
    ),
    advice="como (eu|faço|posso)|deveria|eu devo|você pode|podes",
    broad="(de|sobre) (mim|nós)|quem sou( eu)?|quem eu sou",
    past=(
        "antes|anterior(es|mente)?|antig(o|a)s?|antigamente|costumava|originalmente|no passado|(meu|minha) (velh(o"
        "|a)|últim(o|a)|ex)|(era|foi) (o |a )?(meu|minha)|morava|trabalhava|tinha"
    ),
    when="quando|quanto tempo|(que|qual) (ano|mês|dia|data|horas?)",
    time_words=(
        "ontem|hoje|amanhã|atrás|passad(o|a)|próxim(o|a)|desde|semanas?|mês|meses|anos?|segunda|terça|quarta|quinta"
        "|sexta|sábado|domingo"
    ),
    reference_opening=(
        "sim|não(?=[,.!]|$)|claro|ok|isso|el(e|a)s?|amb(o|a)s|porque|eu também|(o|a) (primeir|segund|terceir|últim"
        "|outr|mesm)(o|a)"
    ),
    taking_back_opening=(
        r"((não|ah|opa|ops|desculp(a|e)|espera|peraí)\W+)*(na verdade|correção|corrigindo|(eu )?(quis|quer"
        r"|queria) dizer|aliás|ou melhor|me enganei|enganei-me|pensando (bem|melhor))|não\W+(espera|peraí|melhor)"
        "|ops"
    ),
    change=(
        r"já não|não (\w+ ){1,2}mais|em vez d\w|ao invés|a partir de agora|correção|(adi|remarc|cancel|mud|troc"
        r"|alter|aument|baix)(ei|ou|amos|aram|ad(o|a))|(parei|deixei) de|me demiti|substitu\w+|subiu"
    ),
    present="agora|atualmente|na verdade|(meu|minha|noss(o|a)|o|a) nov(o|a)",
    periods=PeriodWords(
        months=(
            "janeiro",
            "fevereiro",
            "março",
            "abril",
            "maio",
            "junho",
            "julho",
            "agosto",
            "setembro",
            "outubro",
            "novembro",
            "dezembro",
        ),
        weekdays=("segunda", "terça", "quarta", "quinta", "sexta", "sábado", "domingo"),
        counts=("uma?", "dois|duas", "três", "quatro", "cinco", "seis"),
        units=("dias?", "semanas?", "mês|meses", "anos?"),
        dates=(
            "<day> (de )?<month>( (de )?<year>)?",
            "(em|de|desde|durante) <month>( (de )?<year>)?",
            "<month> (de )?<year>",
            "(em|de|durante) <year>",
        ),
        ago=("(há|faz) <count> <unit>", "<count> <unit> atrás"),
        last=("<unit> passad(o|a)", "últim(o|a) (?!dia)<unit>"),
        this=("n?es(t|s)(e|a) (fim de )?(?!dia)<unit>",),
        on_weekday=("(n|últim)(o|a) <weekday>(-feira)?", "<weekday>(-feira)? passad(o|a)"),
        days_ago={"anteontem": 2, "ontem": 1, "hoje|esta manhã": 0},
    ),
)
