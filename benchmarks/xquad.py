"""The share of XQuAD's evidence among the first eight hits of `bethink recall`, within a language and across two."""

import statistics

from benchmarks import recall_fit
from benchmarks.explained import read_rows
from benchmarks.harness import Figure
from benchmarks.recall import recalled_ids

TOP = 8
TARGET = 0.88


def measure(data):
    paths = sorted((data / "xquad").glob("*.messages.jsonl"))
    assert paths, f"no articles in {data / 'xquad'}"
    languages = {path.name.partition(".")[0].rpartition("-")[2]: path for path in paths}
    questions = {
        language: read_rows(path.with_name(path.name.replace(".messages.", ".questions.")))
        for language, path in languages.items()
    }
    with recall_fit.running_install() as (program, runtime):

        def share(asked_in, stored_in, **settings):
            """Every language has the same questions in the same order."""
            found = recalled_ids(program, stored_in, questions[asked_in], TOP, **settings)
            evidence = (set(row["evidence"]) for row in questions[stored_in])
            return statistics.mean(len(each & set(ids)) / len(each) for each, ids in zip(evidence, found, strict=True))

        for language, path in languages.items():
            recall_fit.import_as(program, runtime, path.resolve(), language)
            yield Figure(
                f"{language}: over {len(questions[language])} questions", share(language, language), None, TARGET
            )
            yield Figure(f"{language}: with no embedder", share(language, language, BETHINK_EMBEDDING_MODEL="none"))
        for language in sorted(languages.keys() - {"en"}) if "en" in languages else ():
            yield Figure(f"asked in en, stored in {language}", share("en", language))
            yield Figure(f"asked in {language}, stored in en", share(language, "en"))
