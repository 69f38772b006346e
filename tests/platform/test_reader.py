import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from lxml import html

from corpora.reader import passages
from scripts.walking import QUERY, address
from tests.platform.routes import READS
from tests.support import DEMO, MONEY_BANK, RIVER_BANK, add_text, find_word, run_jobs


def passage(api, work, **query):
    return api.get(f"/api/v1/works/{work.pk}/passage/", query)


def first_row(response):
    return [" ".join(sentence["text"] for sentence in cell) for cell in response.json()["rows"][0]]


def test_pages_show_every_sentence_once(corpus, api, monkeypatch):
    monkeypatch.setattr(passages, "ROWS_PER_PAGE", 7)
    seen, page = [], {"end": 0, "total": 1}
    while page["end"] < page["total"]:
        page = passage(api, corpus, row=page["end"]).json()
        seen += [sentence["id"] for row in page["rows"] for cell in row for sentence in cell]
    assert sorted(seen) == sorted(corpus.documents.values_list("sentences", flat=True))


def test_translations_meet_through_the_original_and_have_their_own_links(corpus, api):
    french, arabic = corpus.documents.last(), add_text(corpus, "ar", DEMO["ar"])
    run_jobs()
    columns = [arabic.pk, french.pk]
    assert first_row(passage(api, corpus, documents=columns, chapter=2)) == [
        "الفصل الثاني",
        "Chapitre II",
    ]
    english, _ = find_word(corpus, "Tall trees", "bank")
    response = passage(api, corpus, documents=columns, sentence=english.pk)
    assert first_row(response)[1].startswith("De grands arbres")
    rive, shore = (
        find_word(corpus, "De grands", "rive")[1],
        find_word(corpus, "كانت أشجار", "الضفة")[1],
    )
    link = {"document": french.pk, "word": rive, "other_document": arabic.pk, "other_word": shore}
    assert link | {"confidence": pytest.approx(1, abs=0.3)} in response.json()["links"]


def test_the_card_gives_the_evidence(corpus, api):
    sentence, word = find_word(corpus, "Tall trees", "bank")
    (card,) = api.get(f"/api/v1/sentences/{sentence.pk}/words/{word}/").json()["words"]
    assert card["tags"]["value"] == {"tag": "NOUN", "lemma": "bank"}
    assert card["evidence"][0] == "“\u2068rive\u2069” (fr) rules out 1 of 2 senses."
    options = [(option["concept"], option["shared_with"]) for option in card["options"]]
    assert options == [(RIVER_BANK, ["rive"]), (MONEY_BANK, [])]


@pytest.mark.parametrize(
    ("query", "status"),
    [("chapter=9", 400), ("row=x", 400), ("row=-1", 400), ("documents=0", 409), ("row=999", 200)],
)
def test_a_place_that_is_not_there(corpus, client, owner, query, status):
    client.force_login(owner)
    for url in (f"/works/{corpus.pk}/read/", f"/api/v1/works/{corpus.pk}/passage/"):
        assert client.get(f"{url}?{query}").status_code == status


def test_queries_do_not_grow_with_the_page(corpus, client, owner):
    client.force_login(owner)
    client.get(f"/works/{corpus.pk}/read/")  # the ladder is read once
    counts = set()
    for row in (0, 33):
        with CaptureQueriesContext(connection) as queries:
            client.get(f"/works/{corpus.pk}/read/?row={row}")
        counts.add(len(queries))
    assert len(counts) == 1


def test_in_french_no_decimal_comma_gets_into_markup(ids, owner, client):
    client.force_login(owner)
    for route in READS:
        response = client.get(address(route, ids) + QUERY, headers={"Accept-Language": "fr"})
        if "html" in response["Content-Type"] and (content := response.getvalue()):
            page = html.fromstring(content)
            assert not [own for own in page.xpath("//@*") if re.fullmatch(r"-?\d+,\d+%?", own)], (
                route
            )
    assert "Se déconnecter" in client.get("/", headers={"Accept-Language": "fr"}).text
