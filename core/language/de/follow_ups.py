"""German words for what became of an event, and for answering a nudge."""

from core.language.follow_ups import FollowUps

_VERDICT = r"(\w+ ){0,2}(gut|super|toll|prima|okay|schlecht|furchtbar|schrecklich|katastrophe|schief)\b"

WORDS = FollowUps(
    light="de[rmns]|das|ein(e[nmr]?)?|mein(e[nmrs]?)?|unser(e[nmr]?)?|von|vom|bei|beim|mit|zum|zur|im|für|und"
    "|geburtstag",
    called_off=r"abgesagt|verschoben|storniert|\bfällt (\w+ ){0,2}(aus|flach)\b|findet (\w+ )?nicht statt"
    "|hat sich erledigt",
    pointing_back=r"^\W*(wurde |ist )?(abgesagt|verschoben|fällt|findet|hat sich)\b|\b(es|das|sie|er) (wurde|ist"
    r"|fällt|findet|hat sich)\b",
    changed=r"\b(verschoben|verlegt|vorgezogen|jetzt|doch|stattdessen|ich meinte)\b",
    outcome=rf"\b(lief|war) {_VERDICT}|\b(gelaufen|bestanden|durchgefallen|überstanden)\b|\bist (vorbei|geschafft)",
    how_it_went=rf"^\W*(\w+\W+)?(es |das )?(lief {_VERDICT}|ist {_VERDICT} gelaufen)|^\W*(ich )?(habe? )?bestanden",
    other_time=r"\b(letztes (mal|jahr)|wenn|falls|hoffe(ntlich)?|damals)\b",
    long_events=r"hochzeit|feier\b|flug\b|reise\b|umzug|\bop\b|turnier|beerdigung",
    grief="beerdigung|trauerfeier|beisetzung|begräbnis|bestattung|einschläfer|eingeschläfert",
    own_birthday=r"mein(en)? (\d+\.? )?geburtstag",
    answering=r"\W*((ganz|sehr|echt|richtig|nicht|so) )*(ja|nein|noch nicht|lief|gut|super|prima|schlecht"
    r"|furchtbar|bestanden|erledigt|danke|mach ich|(es|das) (war|lief|ist))\b",
    stop="(bitte )?(stopp|hör (bitte )?auf( damit| zu fragen)?|aufhören|frag (mich )?nicht mehr"
    "|schreib mir nicht mehr|lass mich in ruhe)( bitte)?",
    less="(bitte )?weniger (davon|hiervon)( bitte)?",
    useful="(sehr )?(nützlich|hilfreich)",
)
