"""German words for what people think of Bethink's manner."""

from core.language.feedback import Feedback

WORDS = Feedback(
    by_cause={
        "too playful": "keine witze|schluss mit den witzen|nicht (lustig|witzig)|sei (mal )?ernst",
        "too curious": "hör auf,? (mich )?zu fragen|frag nicht (so viel|ständig|dauernd)|zu viele fragen"
        "|geht dich nichts an",
        "too gushing": "beruhig dich|übertreib (es )?nicht|zu überschwänglich",
        "too timid": "entscheide? (du|einfach)|sei (direkter|ehrlich)|red nicht drum herum",
        "too doubting": "hör auf zu (zweifeln|diskutieren|widersprechen)|(glaub|vertrau) mir einfach",
        "laughter": r"\bhihi|das ist (ja )?(lustig|witzig)",
        "feeling": r"\bich (bin|fühle? mich) (so |sehr |echt |total )?(traurig|glücklich|aufgeregt|besorgt"
        r"|nervös|einsam|stolz)|\bich habe? angst",
        "thanks": r"\bdanke|\bvielen dank",
    },
)
