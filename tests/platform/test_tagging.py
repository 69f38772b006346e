import pytest
from django.core.files.base import ContentFile

from corpora.jobs.models import Verdict
from corpora.review.retraining import Marks, compare
from tagging.models import Tag
from tests.support import add_text, assert_valid_conllu, exported, find_word, run_jobs

ARABIC = "وصل الرجل إلى مدينتهم. كتب الولد كتابا. خرج الرجل."
TAGS = "الرمز;الاسم;الوصف;upos\nاسم;اسم;ما دل على معنى;NOUN\nفعل;فعل;;VERB\nحرف;حرف;;ADP\nعلم;;;\n"


def file(text, name="file.txt"):
    return ContentFile(text.encode(), name)


def words(api, document):
    sentences = api.get(f"/api/v1/documents/{document.pk}/sentences/").json()["results"]
    return {w["form"]: w["xpos"] and w["xpos"]["value"] for s in sentences for w in s["words"]}


def decide(api, work, opening, form, layer, value):
    sentence, word = find_word(work, opening, form)
    body = {"version": sentence.version, "layer": layer, "word": word, "value": value}
    response = api.post(f"/api/v1/sentences/{sentence.pk}/decisions/", body, format="json")
    assert response.status_code == 201, response.text


def train(api, project, layer, scope):
    response = api.post(f"/api/v1/projects/{project.pk}/models/", {"layer": layer, "scope": scope})
    assert response.status_code == 202, response.text
    run_jobs()
    return api.get(f"/api/v1/projects/{project.pk}/models/").json()["results"][0]


@pytest.fixture
def arabic(work, api):
    document = add_text(work, "ar", ARABIC)
    body = {"language": "ar", "name": "Ours"}
    own = api.post(f"/api/v1/projects/{work.project_id}/tagsets/", body).json()["id"]
    assert api.post(f"/api/v1/tagsets/{own}/upload/", {"file": file(TAGS)}).status_code == 204
    run_jobs()
    return document


def test_own_tags_are_suggested_and_exported_beside_the_universal_ones(arabic, api, tmp_path):
    found = words(api, arabic)
    assert [found[form] for form in ("وصل", "الرجل", "إلى")] == ["فعل", "اسم", "حرف"]
    (tmp_path / "a").write_text(text := exported(arabic.work), "utf-8")
    assert_valid_conllu(tmp_path / "a")
    line = next(line for line in text.split("\n") if "\tخرج\t" in line)
    assert "\tVERB\tفعل\t" in line
    assert "Pattern=فعل|Root=خرج" in line


def test_renaming_and_merging_lose_no_decision(arabic, api):
    decide(api, arabic.work, "كتب", "الولد", "xpos", "علم")
    name, noun = (Tag.objects.get(code=code).pk for code in ("علم", "اسم"))

    def change(pk, version, **fields):
        return api.patch(f"/api/v1/tags/{pk}/", {"version": version, **fields}, format="json")

    change(name, 1, code="NP")
    assert words(api, arabic)["الولد"] == "NP"
    assert change(name, 2, code="اسم").status_code == 409
    change(name, 2, merged_into=noun)
    run_jobs()
    assert words(api, arabic)["الولد"] == "اسم"
    assert change(noun, 1, merged_into=name).status_code == 400
    change(name, 3, merged_into=None)
    assert words(api, arabic)["الولد"] == "NP"
    assert api.delete(f"/api/v1/tagsets/{Tag.objects.first().tag_set_id}/").status_code == 409


def test_a_tag_set_may_keep_tokens_whole(arabic, api):
    assert "هم" in words(api, arabic)
    own = Tag.objects.first().tag_set_id
    api.patch(f"/api/v1/tagsets/{own}/", {"version": 1, "keeps_tokens": True})
    run_jobs()
    assert words(api, arabic)["مدينتهم"] == "اسم"


def test_a_team_starts_from_a_few_corrections(arabic, api, project):
    url = f"/api/v1/projects/{project.pk}/models/"
    assert api.post(url, {"layer": "xpos", "scope": "ar"}).status_code == 409
    for opening, form in (("وصل", "الرجل"), ("كتب", "الولد")):
        decide(api, arabic.work, opening, form, "xpos", "علم")
    decide(api, arabic.work, "خرج", "الرجل", "xpos", "علم")
    assert train(api, project, "xpos", "ar")["active"]
    body = {"language": "ar", "text": "دخل الرجل"}
    tried = api.post(f"/api/v1/projects/{project.pk}/tag/", body).json()["words"]
    assert [word["xpos"][0]["tag"] for word in tried] == ["فعل", "علم"]
    assert tried[0]["derivations"][0]["root"] == "دخل"
    assert "Nothing is new" in api.post(url, {"layer": "xpos", "scope": "ar"}).text


def test_an_uploaded_file_trains_a_tagger_for_a_new_language(work, project, api, owner, client):
    document = add_text(work, "de", "Wir sehen das Meer.")
    lines = (f"Wir/PRON sehen/VERB das/DET Ding{number}/NOUN ./PUNCT" for number in range(40))
    url = f"/api/v1/projects/{project.pk}/training_files/"
    refused = api.post(url, {"language": "de", "file": file("a/DET\nb/NOM\n")})
    assert "line 2: “NOM” is not a universal tag" in refused.json()["detail"]
    assert api.post(url, {"language": "de", "file": file("\n".join(lines))}).json()["words"] == 200
    model = train(api, project, "tags", "de")
    assert "\tMeer\tmeer\tNOUN\t" in exported(document)
    report = api.get(f"/api/v1/models/{model['id']}/report/").json()
    assert report["accuracy"]["unknown"] == 1
    assert report["paper"].keys() == {"hmm", "hmm-patterns"}
    client.force_login(owner)
    assert "polyline" in client.get(f"/models/{model['id']}/").text
    api.post(f"/api/v1/models/{model['id']}/", {"active": False})
    run_jobs()
    assert "NOUN" not in exported(document)


def test_a_model_that_is_not_proved_better_waits_for_a_person(corpus, api, project):
    for opening, form in (("Tall trees", "bank"), ("We left the port", "port")):
        decide(api, corpus, opening, form, "tags", {"tag": "X", "lemma": form})
    model = train(api, project, "tags", "en")
    assert (model["verdict"], model["active"]) == ("too few", False)


def test_better_means_clearly_better():
    theirs = [Marks(8, 10)] * 30
    assert compare([Marks(9, 10)] * 10 + theirs[10:], theirs) == Verdict.BETTER
    assert compare([Marks(10, 10), Marks(7, 10), *theirs[2:]], theirs) == Verdict.NO_BETTER
    assert compare([Marks(10, 10)] * 5, theirs[:5]) == Verdict.TOO_FEW
