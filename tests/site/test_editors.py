"""Each editor, by the keyboard, on a work of its own in the demo's project."""

import httpx
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.site.test_browser import wait_for_jobs
from tests.support import DEMO, MONEY_BANK


@pytest.fixture(scope="module")
def work(site):
    with site.window() as context, api_of(page := context.new_page()) as api:
        api.pk = api.post("projects/1/works/", json={"title": "To correct"}).json()["id"]
        api.documents = {
            code: api.post(
                f"works/{api.pk}/documents/",
                data={"language": code},
                files={"file": DEMO[code].encode()},
            ).json()["id"]
            for code in ("en", "fr", "ar")
        }
        page.goto(f"/works/{api.pk}/")
        wait_for_jobs(page)
        yield api
        api.delete(f"works/{api.pk}/")


def api_of(page):
    page.goto("/projects/1/")
    cookies = {each["name"]: each["value"] for each in page.context.cookies()}
    csrf = next(value for name, value in cookies.items() if "csrf" in name)
    address = page.url.replace("projects/1/", "api/v1/")
    return httpx.Client(
        base_url=address, cookies=cookies, headers={"X-CSRFToken": csrf}, trust_env=False
    )


def edit(page, work, layer, start, language="en"):
    found = work.get(f"documents/{work.documents[language]}/sentences/").json()["results"]
    pk = next(each["id"] for each in found if each["text"].startswith(start))
    page.goto(f"/sentences/{pk}/edit/{layer}/")
    expect(page.locator("#commands button").first).to_be_visible()
    press(page)


def press(page, *keys):
    for key in ("Shift", *keys):
        page.keyboard.press(key)
        expect(page.locator("#editor[aria-busy=false], dialog").first).to_be_attached()


def answer(page, text):
    page.locator("dialog input, dialog textarea").first.fill(text)
    page.keyboard.press("Enter")
    expect(page.locator("dialog")).to_have_count(0)
    press(page)


def exported(work, kind="conllu"):
    return work.get(f"works/{work.pk}/export/{kind}/").text


def test_a_tag_is_corrected_undone_and_redone(page, work):
    edit(page, work, "tags", "Our boat")
    press(page, "ArrowRight", "t")
    answer(page, "propn")
    press(page, "Enter")
    assert "\tboat\tboat\tPROPN" in exported(work)
    press(page, "u")
    assert "\tboat\tboat\tPROPN" not in exported(work)
    press(page, "y")
    assert "\tboat\tboat\tPROPN" in exported(work)


def test_the_second_of_two_sees_the_first_one_s_change_and_keeps_their_own(page, work):
    first = page.context.new_page()
    for each, lemma in ((page, "later"), (first, "earlier")):
        edit(each, work, "tags", "For three days")
        press(each, "l")
        answer(each, lemma)
    press(first, "Enter")
    press(page, "Enter")
    expect(page.get_by_role("alert")).to_contain_text("earlier")
    press(page, "Enter")
    assert "\tFor\tlater\t" in exported(work)


def test_a_correction_is_applied_to_all_like_it(page, work):
    edit(page, work, "tags", "The captain gave")
    press(page, "ArrowRight", "t")
    answer(page, "intj")
    press(page, "a")
    expect(page.locator("dialog mark").nth(1)).to_have_text("captain")
    page.keyboard.press("Enter")
    expect(page.locator("dialog")).to_have_count(0)
    press(page)
    assert exported(work).count("\tcaptain\tINTJ") > 1


def test_arabic_goes_right_to_left(page, work):
    edit(page, work, "tags", "غادرنا", "ar")
    press(page, "ArrowLeft", "ArrowLeft", "l")
    answer(page, "مرفأ")
    press(page, "Enter")
    assert "\tالميناء\tمرفأ\t" in exported(work)


def test_a_sense_is_chosen(page, work):
    edit(page, work, "senses", "Tall trees")
    page.locator("#editor .prose").first.get_by_text("bank", exact=True).click()
    press(page)
    page.locator("#editor").get_by_text("money").first.click()
    press(page, "Enter")
    assert f"SenseOrigin=person|Synset={MONEY_BANK}" in exported(work)


def test_a_link_is_moved(page, work):
    edit(page, work, "links", "We left")
    press(page, "x", "ArrowDown", "ArrowRight", " ", "Enter", "p")
    expect(page.locator(".chip").first).to_contain_text("avons")
    expect(page.locator(".chip").first).not_to_contain_text("Nous")


def test_beads_are_merged(page, work):
    edit(page, work, "beads", "The captain gave")
    press(page, "m", "Enter")
    assert "mountains. Our boat" in exported(work, "tmx")


def test_a_retyped_sentence_keeps_its_decisions(page, work):
    edit(page, work, "tags", "On the right")
    press(page, "l")
    answer(page, "upon")
    press(page, "Enter")
    edit(page, work, "text", "On the right")
    press(page, "Enter")
    answer(page, "On the right bank I saw a hamlet.")
    text = exported(work)
    assert "# text = On the right bank I saw a hamlet." in text
    assert "\tOn\tupon\t" in text


def test_a_search_becomes_a_queue(page, work):
    page.goto(f"/projects/1/search/?q=bank&work={work.pk}&language=en")
    expect(page.locator("mark", has_text="banque").first).to_be_visible()
    page.get_by_role("link", name="Review these").click()
    page.get_by_label("Name").fill("Banks")
    page.locator("main button.primary").click()
    page.wait_for_url(lambda url: "/new/" not in url)
    page.goto(f"/queues/{work.get('projects/1/queues/').json()['results'][0]['id']}/work/")
    expect(page.locator("#editor")).to_contain_text("bank")
    before = page.locator("#place").inner_text()
    press(page, "Enter")
    expect(page.locator("#place")).not_to_have_text(before)


def test_arabic_lines_run_right_to_left(page, work):
    page.goto(f"/projects/1/search/?work={work.pk}")
    page.locator("[name=q]").first.fill("الضِّفَّة")
    page.keyboard.press("Enter")
    match = page.locator("mark", has_text="الضفة").first.bounding_box()
    assert page.get_by_text("كانت أشجار").first.bounding_box()["x"] > match["x"]
    expect(page.locator("mark", has_text="rive").first).to_be_visible()


def test_an_upload_is_previewed(page):
    page.goto("/projects/1/upload/")
    file = {"name": "a.txt", "mimeType": "text/plain", "buffer": DEMO["it"].encode()}
    page.locator("[type=file]").set_input_files(file)
    expect(page.locator("main")).to_contain_text("Capitolo I")


def test_the_api_describes_itself(page):
    page.goto("/api/v1/docs/")
    expect(page.get_by_text("/api/v1/bin/").first).to_be_visible()


PAGES = ["", "search/?q=bank", "statistics/", "review/", "review/new/", "history/", "models/"]
PAGES += [
    "senses/?language=en&lemma=bank",
    "themes/",
    "experiments/",
    "upload/",
    "export/",
    "members/",
]


def speak(page, language):
    page.goto("/")
    with page.expect_navigation():
        page.get_by_role("button", name=language).click()


def test_the_interface_is_mirrored_in_arabic_and_its_editors_work(page, work):
    speak(page, "العربيّة")
    edit(page, work, "tags", "In the morning")
    brand, account = (
        page.get_by_role("link", name=own).bounding_box() for own in ("Carmel", "admin")
    )
    assert brand["x"] > account["x"]
    press(page, "l")
    answer(page, "within")
    page.get_by_role("button", name="تأكيد الجملة").click()
    press(page)
    assert "\tIn\twithin\t" in exported(work)


@pytest.mark.parametrize("language", ["English", "العربيّة"])
def test_pages_are_accessible_and_fit_a_tablet(page, site, language):
    speak(page, language)
    page.set_viewport_size({"width": 768, "height": 1024})
    editors = (f"/sentences/3/edit/{own}/" for own in ("tags", "senses", "links", "beads", "text"))
    faults = []
    for address in (site.demo, *(f"/projects/1/{own}" for own in PAGES), *editors):
        page.goto(address)
        expect(page.locator("[aria-busy=true], #commands:empty")).to_have_count(0)
        faults += (
            (address, each["id"], each["nodes"][0]["html"][:90])
            for each in Axe().run(page).response["violations"]
            if each["impact"] in ("serious", "critical")
        )
        if page.evaluate("document.documentElement.scrollWidth") > 768:
            faults.append((address, "too wide"))
    assert not faults, "\n".join(map(str, faults))
