import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.jobs.runner import run_next
from corpora.search.engine.matching import compile_pattern, find_matches
from corpora.search.engine.query import Test as Condition
from corpora.search.engine.query import parse
from corpora.texts.words import touch
from tests.support import DEMO, MONEY_BANK, RIVER_BANK, add_text, decide, find_word, run_jobs


def grown(smaller):
    pairs = st.tuples(smaller, smaller)
    times = st.sampled_from(["?", "*", "+", "{2}", "{0,2}", "{2,}"])
    return st.one_of(
        pairs.map(lambda p: f"({p[0]}{p[1]})"),
        pairs.map(lambda p: f"({p[0]}|{p[1]})"),
        st.tuples(smaller, times).map(lambda p: f"({p[0]}{p[1]})"),
    )


@given(
    st.recursive(st.sampled_from("ab."), grown, max_leaves=4),
    st.lists(st.text("abc", min_size=1, max_size=5), min_size=1, max_size=3),
)
def test_the_matcher_agrees_with_trying_every_span(pattern, sentences):
    text, bounds = "".join(sentences), np.cumsum(list(map(len, sentences)))
    automaton, conditions = compile_pattern(
        parse(re.sub("[ab]", r'"\g<0>"', pattern).replace(".", "[]")).pattern
    )
    holds = [
        np.array([not isinstance(c, Condition) or c.pattern == own for own in text])
        for c in conditions
    ]
    expected = []
    for start in range(len(text)):
        ends = [
            end
            for end in range(start + 1, bounds[bounds > start][0] + 1)
            if re.fullmatch(pattern, text[start:end])
        ]
        if ends and (not expected or ends[-1] > expected[-1][1]):
            expected.append((start, ends[-1]))
    assert list(zip(*find_matches(automaton, holds, bounds), strict=True)) == expected


@pytest.fixture
def search(corpus, api):
    def ask(q, part="", **more):
        return api.get(
            f"/api/v1/projects/{corpus.project_id}/search/{part}", {"q": q, **more}
        ).json()

    return ask


def test_queries(corpus, search):
    add_text(corpus, "ar", "وَصَلْنا إلى المدينة وبكتابه خريطة.")
    run_jobs()
    for q, expected in {
        "FORET": {"forêt"},
        "tall TREES": {"Tall trees"},
        "الى المدينة": {"إلى المدينة"},
        "كتابه": {"وبكتابه"},
        '[root="كتب"]': {"وبكتابه"},
        '[lemma="forêt" & tag="NOUN"] []{0,3} [tag="ADJ"] within s': {"forêt sombre"},
        '"for.t"%d': {"forêt"},
        f'[concept="{RIVER_BANK}" & word!="rives?"]': {"bank"},
        '[link_fr="banque"]': {"bank"},
        '"Tall"|"dark" !within fr: "arbres"': {"dark"},
    }.items():
        found = {line["match"] for line in search(q)["results"]}
        assert found - {"banks"} == expected, q
    line = search('[lemma="bank" & link="rive"]', sort="right", page_size=1)
    assert (line["count"], line["results"][0]["aligned"][0]["linked"]) == (2, ["rive"])
    assert search("bank", language="fr")["count"] == search("bank", year_from=1900)["count"] == 0


def test_a_correction_shows_in_the_very_next_search(corpus, search, owner, api):
    q = f'[sense="{MONEY_BANK}" & reviewed="senses"]'
    assert search(q)["count"] == 0
    place = find_word(corpus, "Tall trees", "bank")
    decide(owner, place, MONEY_BANK)
    assert search(q)["results"][0]["words"] == [place[1]]
    api.post(
        f"/api/v1/sentences/{place[0].pk}/repairs/",
        {"version": 2, "action": "split", "word": place[1]},
    )
    assert search(q)["results"][0]["left"] == ""


def test_tables(corpus, search, api):
    assert sorted(search('"bank"', "translations/")["rows"]) == [
        ["fr", "banque", 2, 50.0],
        ["fr", "rive", 2, 50.0],
    ]
    assert (
        sum(search("bank", "dispersion/")["rows"][0][2:])
        == search("bank", "works/")["rows"][0][2]
        == 4
    )
    assert "the" in [row[0] for row in search("bank", "collocates/")["rows"]]
    assert {row[0] for row in search("bank", "senses/")["rows"]} == {MONEY_BANK, RIVER_BANK}
    add_text(corpus.project.works.create(title="Other"), "en", DEMO["en"].replace("bank", "shore"))
    run_jobs()
    url = f"/api/v1/projects/{corpus.project_id}/"
    assert api.get(url + f"statistics/keywords/?work={corpus.pk}&language=en").json()["rows"][0][
        :3
    ] == ["bank", 4, 0]
    assert api.get(url + "search/download/csv/?q=bank").text.count("\n") == 5


@pytest.mark.parametrize(
    ("q", "cause"),
    [
        ('[lemma="a" tag="b"]', "character 12"),
        ('[lemma="a"', "stops short"),
        ('[colour="red"]', "character 2: the attribute"),
        ('"a(b"', "regular expression is wrong"),
        ("[]{99}", "63 places"),
        ('[word="(a|aa|aaa)+(a|a)+b"]', "took too long"),
    ],
)
def test_a_bad_or_runaway_query_is_stopped_with_its_cause(corpus, search, q, cause):
    add_text(corpus, "de", "a" * 90 + "bc.")
    run_jobs()
    assert cause in search(q)["detail"]


def test_a_search_says_which_new_book_it_left_to_the_jobs(corpus, api, client, owner, monkeypatch):
    monkeypatch.setattr("corpora.search.corpus._INDEXED_AT_ONCE", 10)
    url = f"/api/v1/projects/{corpus.project_id}/search/?q=bank"
    before = api.get(url).json()["count"]
    new = add_text(corpus.project.works.create(title="New"), "en", DEMO["en"])
    run_next()
    assert (api.get(url).json()["count"], api.get(url).json()["preparing"]) == (before, [new.pk])
    client.force_login(owner)
    assert "was not searched" in client.get(url.removeprefix("/api/v1")).text
    run_jobs()
    assert (api.get(url).json()["count"], api.get(url).json()["preparing"]) == (2 * before, [])


def test_a_correction_shows_at_once_while_jobs_rewrite_the_book(corpus, api, owner, monkeypatch):
    monkeypatch.setattr("corpora.search.indexing._FEW_SENTENCES", 2)
    url = f"/api/v1/projects/{corpus.project_id}/search/"
    assert not api.get(url, {"q": '[lemma="brink"]'}).json()["count"]
    sentence, word = find_word(corpus, "Tall trees", "bank")
    touch(sentence.document, None)
    decide(owner, (sentence, word), {"tag": "NOUN", "lemma": "brink"}, "tags")
    assert api.get(url, {"q": '[lemma="brink"]'}).json()["count"] == 1
