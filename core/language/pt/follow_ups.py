"""Portuguese words for what became of an event, and for answering a nudge."""

from core.language.follow_ups import FollowUps

_VERDICT = r"(\w+ ){0,2}(bem|ótim[oa]|bo[ma]|certo|mal|péssim[oa]|horrível|errado)\b"

WORDS = FollowUps(
    light="[oa]s?|uma?|meu|minha|noss[oa]|d[eoa]|n[oa]|com|para|e|aniversário",
    called_off=r"\b(cancel|adiad[oa]|adiaram|desmarc)|não vai (mais )?(ter|acontecer|rolar)",
    pointing_back=r"^\W*(foi )?(cancel(ad|aram|ou)|adia|desmarc|não vai)",
    changed=r"\b(mudou|remarcad[oa]|antecipad[oa]|agora|na verdade|quis dizer)\b",
    outcome=rf"\b(foi|correu|deu|fui) {_VERDICT}|\b(passei|reprovei|chumbei|já acabou|acabei de sair)\b",
    how_it_went=rf"^\W*(\w+,\W*)?(foi|correu|deu|fui) {_VERDICT}|^\W*passei\W*$",
    other_time=r"\b(última vez|ano passado|espero|tomara)\b",
    long_events=r"\b(casamento|festa|voo|viagem|mudança|cirurgia|torneio|enterro)\b",
    grief="enterro|velório|sepultamento|cremação|eutanásia",
    own_birthday="(o )?meu aniversário",
    answering=r"\W*((muito|bem|tudo|super) )*(sim|não|ainda não|bem|ótimo|mal|péssimo|passei|feito|obrigad[oa]"
    r"|foi|correu|deu)\b",
    stop="(por favor )?(par[ae]r?( com isso| de (perguntar|me escrever))?|chega|me deixa em paz)( por favor)?",
    less="menos dis[st]o( por favor)?",
    useful="(muito )?útil",
)
