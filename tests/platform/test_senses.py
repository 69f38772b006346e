import pytest
from django.core.files.base import ContentFile

from corpora.review.resolution import resolve
from tests.support import (
    DEMO,
    MONEY_BANK,
    RIVER_BANK,
    add_text,
    decide,
    exported,
    find_word,
    run_jobs,
)


@pytest.fixture
def at(project):
    return f"/api/v1/projects/{project.pk}"


def card(api, place):
    return api.get(f"/api/v1/sentences/{place[0].pk}/words/{place[1]}/").json()["words"][0]


def test_a_settled_sense_is_offered_to_the_linked_word(corpus, api, owner):
    bank, rive = find_word(corpus, "Tall trees", "bank"), find_word(corpus, "De grands", "rive")
    assert "“\u2068rive\u2069” (fr) rules out 1 of 2 senses." in card(api, bank)["evidence"]
    decide(owner, bank, MONEY_BANK)
    assert {o["concept"]: o["settled_on"] for o in card(api, rive)["options"]}[MONEY_BANK] == [
        "bank"
    ]
    run_jobs()
    assert card(api, rive)["senses"]["value"] == MONEY_BANK


@pytest.mark.parametrize("method", ["ili", "ili-hierarchy", "knn", "knn-bilingual", "knn-dice"])
def test_the_papers_methods_can_be_chosen(corpus, api, owner, at, method):
    bank = find_word(corpus, "Tall trees", "bank")
    decide(owner, bank, RIVER_BANK)
    api.patch(f"{at}/methods/", {"version": 1, "sense_method": method})
    run_jobs()
    sentence, word = find_word(corpus, "The bank was closed", "bank")
    assert resolve([sentence], "senses")[word].value == (
        MONEY_BANK if "ili" in method[:3] else RIVER_BANK
    )


@pytest.mark.parametrize(
    "content",
    [
        "Lemma;Part of speech;Sense;Gloss\nport;noun;wine;a sweet wine\n",
        "# X\teng\n07900825-n\teng:lemma\tport\n07900825-n\teng:def\t0\ta sweet wine\n",
        '\ufeff<LexicalResource><Lexicon language="en"><LexicalEntry><Lemma writtenForm="port"/>'
        '<Sense synset="w"/></LexicalEntry><Synset id="w" partOfSpeech="n">'
        "<Definition>a sweet wine</Definition></Synset></Lexicon></LexicalResource>",
    ],
    ids=["sheet", "omw", "lmf"],
)
def test_an_own_inventory(corpus, api, at, content):
    file = ContentFile(content.encode(), "own")
    assert (
        api.post(f"{at}/inventories/", {"file": file, "language": "en", "replaces": True}).json()[
            "size"
        ]
        == 1
    )
    run_jobs()
    (entry,) = api.get(f"{at}/senses/?language=en&lemma=port").json()["results"]
    assert (entry["gloss"], entry["examples"][0]["match"]) == ("a sweet wine", "port")


def test_a_missing_sense_is_added_and_learnt(work, api, at, owner):
    add_text(
        work,
        "en",
        "".join(f"We drank {kind} port.\n\nWe left the port.\n\n" for kind in ["red", "old"] * 6),
    )
    new = {"language": "en", "lemma": "port", "tag": "NOUN"}
    harbour, wine = (
        api.post(f"{at}/senses/", new | {"gloss": own}).json()["concept"] for own in ("a", "b")
    )
    run_jobs()
    *seen, drank, left = work.documents.get().sentences.all()
    for sentence in seen:
        decide(
            owner, (sentence, sentence.words[3].id), wine if "drank" in sentence.text else harbour
        )
    api.post(f"{at}/models/", {"layer": "senses", "scope": "en"})
    run_jobs()
    api.post(f"/api/v1/models/{work.project.trained_models.get().pk}/", {"active": True})
    run_jobs()
    assert [own.value for own in resolve([drank, left], "senses").values()] in (
        [wine, harbour],
        [harbour, wine],
    )
    assert resolve([drank], "senses")[drank.words[3].id].value == wine


def test_a_model_is_trained_from_the_translations(corpus, api, at):
    api.post(f"{at}/models/", {"layer": "senses", "scope": "en", "method": "translations"})
    run_jobs()
    assert corpus.project.trained_models.get().about["translations"] > 2


def test_an_experiment_sends_its_sample_to_review(corpus, api, at, owner):
    add_text(corpus, "it", DEMO["it"])
    run_jobs()
    made = api.post(f"{at}/experiments/", {"source": "en", "target": "fr"}).json()
    url = f"/api/v1/experiments/{made['id']}/"
    run_jobs()
    for task, is_right in zip(
        corpus.project.queues.get().tasks.all(), (True, True, True, False), strict=False
    ):
        decide(
            owner,
            (task.sentence.__class__.objects.get(pk=task.sentence_id), task.word_id),
            task.expected * is_right,
        )
    first, second, _ = api.get(url).json()["tables"]
    assert [row[1] for row in first["rows"][4:]] == [4, 75.0, 30.1, 95.4]
    assert sum(second["rows"][2][1:]) > 0
    assert 'Precision, %",75.0' in api.get(url + "download/csv/").text


def test_themes_span_languages_and_can_be_seeded_and_merged(corpus, api, at):
    sea = api.post(f"{at}/themes/", {"name": "water", "seeds": "rivers"}).json()
    run_jobs()
    themes = api.get(f"{at}/themes/").json()["results"]
    assert "river" in themes[0]["words"]
    for other in themes[1:]:
        api.patch(f"/api/v1/themes/{other['id']}/", {"version": 1, "merge_into": sea["id"]})
    run_jobs()
    assert all("# theme = water" in exported(each) for each in corpus.documents.all())
    assert list(api.get(f"/api/v1/works/{corpus.pk}/themes/").json()["shares"]) == ["1"]
