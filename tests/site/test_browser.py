"""A new user's path, in Chromium, through a real server and worker."""

from playwright.sync_api import expect

from carmel_site.demo import FOLDER
from scripts.serving import SECONDS_FOR_JOBS
from tests.support import MONEY_BANK, assert_valid_conllu


def word(page, language, text):
    return page.locator(f"td[lang={language}] .word").get_by_text(text, exact=True).first


def wait_for_jobs(page):
    unfinished = page.locator(".jobs tr:not([data-state=done])")
    expect(page.locator(".jobs")).to_be_visible()
    expect(unfinished).to_have_count(0, timeout=SECONDS_FOR_JOBS * 1000)


def upload(page, file, language):
    page.get_by_label("Files", exact=True).set_input_files(file)
    page.get_by_label("Language", exact=True).select_option(language)
    page.get_by_role("button", name="Upload").click()


def test_from_upload_to_export(page, tmp_path):
    page.goto("/")
    page.get_by_label("Name").fill("Travels")
    page.get_by_role("button", name="Create the project").click()
    page.get_by_label("Title").fill("Une lettre")
    page.get_by_role("button", name="Create the work").click()
    upload(page, {"name": "blank.txt", "mimeType": "text/plain", "buffer": b""}, "fr")
    expect(page.get_by_role("alert").first).to_have_text("blank.txt is empty.")
    upload(page, FOLDER / "fr.txt", "fr")
    for language in ("en", "it"):
        page.get_by_role("link", name="Add a translation").click()
        upload(page, FOLDER / f"{language}.txt", language)
    wait_for_jobs(page)
    work = page.url

    box = page.locator(".map .frame").first.bounding_box()
    page.mouse.click(box["x"] + 0.06 * box["width"], box["y"] + box["height"] / 2)
    expect(page.locator("tbody tr").first).to_contain_text("We left the port")
    page.goto(work)
    page.get_by_role("link", name="Lexicon").click()
    page.get_by_label("Languages").select_option("en-fr")
    page.get_by_role("searchbox").fill("bank")
    page.keyboard.press("Enter")
    page.locator("summary", has_text="rive").click()
    page.locator("details[open] .example", has_text="Tall trees").click()
    expect(page.locator("tbody tr").first).to_contain_text("De grands arbres")
    page.goto(work)

    page.get_by_role("link", name="Read", exact=True).click()
    page.get_by_label("Chapter").select_option("2")
    page.get_by_role("button", name="Go").click()
    expect(page.locator("tbody tr").first).to_have_text("Chapitre II Chapter II Capitolo II")
    word(page, "en", "spring").hover()
    expect(page.locator(".linked")).to_have_text(["source", "sorgente"])
    expect(page.locator(".gloss")).to_contain_text("where water comes out of the ground")
    expect(page.locator(".evidence")).to_contain_text("rules out 2 of 3 senses")

    page.get_by_role("link", name="Previous").first.click()
    word(page, "en", "bank").click()
    page.get_by_label("a business that keeps").check()
    page.get_by_role("button", name="Confirm sense").click()
    expect(page.locator(".senses .origin")).to_contain_text("Decided by admin")
    expect(word(page, "en", "bank")).to_contain_class("decided")

    page.goto(work)
    page.locator("tr", has_text="Tag words").nth(1).get_by_text("Run again").click()
    wait_for_jobs(page)
    for name in ("CoNLL-U", "TMX"):
        with page.expect_download() as download:
            page.locator(".exports").get_by_text(name).click()
        download.value.save_as(tmp_path / download.value.suggested_filename)
    assert_valid_conllu(tmp_path / "une-lettre.conllu")
    assert f"SenseOrigin=person|Synset={MONEY_BANK}" in (tmp_path / "une-lettre.conllu").read_text(
        "utf-8"
    )
    assert "<seg>Il fiume</seg>" in (tmp_path / "une-lettre.tmx").read_text("utf-8")


def test_arabic_reads_right_to_left_and_the_keyboard_follows(page, site):
    page.goto(site.demo)
    expect(page.locator("thead th")).to_have_count(5)
    first, second = word(page, "ar", "غادرنا"), word(page, "ar", "الميناء")
    assert first.bounding_box()["x"] > second.bounding_box()["x"]
    first.click()
    page.keyboard.press("ArrowLeft")
    expect(second).to_be_focused()
    page.keyboard.press("c")
    expect(word(page, "en", "port")).to_be_focused()
    expect(page.locator("#card h2")).to_have_text("port")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Confirm tag")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".tags .origin")).to_contain_text("Decided by admin")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".tags .origin")).to_have_text("Not reviewed yet")
    page.keyboard.press("Escape")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_label("Spanish").uncheck()
    expect(page.locator("thead th")).to_have_text(["English", "French", "Italian", "Arabic"])


def test_a_stale_tab_is_told_and_keeps_what_was_typed(page, site):
    other = page.context.new_page()
    for tab, lemma in ((page, "first"), (other, "second")):
        tab.goto(site.demo)
        word(tab, "fr", "bateau").click()
        tab.get_by_role("textbox", name="Lemma").fill(lemma)
    page.get_by_role("button", name="Confirm tag").click()
    expect(page.locator(".tags .origin")).to_contain_text("Decided")
    other.get_by_role("button", name="Confirm tag").click()
    expect(other.get_by_role("alert")).to_contain_text("Someone changed this")
    expect(other.get_by_role("textbox", name="Lemma")).to_have_value("second")
    expect(other.locator(".tags .origin")).to_contain_text("first")
