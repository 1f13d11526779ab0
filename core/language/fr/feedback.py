"""French words for what people think of Bethink's manner."""

from core.language.feedback import Feedback

WORDS = Feedback(
    by_cause={
        "too playful": "(arrête|assez) (les|de|tes) (blagues|plaisanter)|pas drôle|sois (plus )?sérieu",
        "too curious": "arrête de (me )?(demander|poser)|trop de questions|ne te regarde pas",
        "too gushing": "calme-toi|n'en fais pas trop|trop enthousiaste",
        "too timid": "(choisis|décide) (toi|pour moi)|sois (plus )?(direct|franc|honnête)",
        "too doubting": "arrête de (douter|discuter|contredire)|fais-moi confiance",
        "laughter": r"\b(mdr|ptdr)\b|c'est (drôle|marrant)",
        "feeling": r"\bje (suis|me sens) (très |si |trop )?(triste|heureu|inqui[eè]t|stressé|nerveu|seule?\b"
        r"|fi[eè]re?\b)|\bj'ai peur",
        "thanks": r"\bmerci\b",
    },
)
