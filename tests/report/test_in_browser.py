"""The report, driven in headless Chromium."""

import csv
import shutil

import pytest

import lexloom as lx
from lexloom.report.page import render

FLAGS = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
ODD = "<script>alert(1)<script><img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    driver = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("There is no chromium on PATH")
    with driver.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS.split())
        yield browser
        browser.close()


@pytest.fixture
def show(browser, tmp_path):
    """Open a report. The test fails if the page logs, alerts or requests anything."""
    path, page, events = tmp_path / "report.html", browser.new_page(), []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda happened: events.append(happened))
    page.on("request", lambda asked: asked.url == path.as_uri() or events.append(asked))

    def show(study, width=1100):
        path.write_text(render(study), encoding="utf-8")
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(path.as_uri())
        return page

    yield show
    page.close()
    assert not events


@pytest.mark.parametrize("width", [360, 1100])
def test_clicks_work_and_the_page_fits(show, study, width):
    page = show(study(lx.sample(), label="subject", year=list(range(1950, 2022))), width)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.locator(".cloud").get_by_text("flour", exact=True).click()
    assert {text.lower() for text in page.locator("dialog mark").all_inner_texts()} == {"flour"}
    page.get_by_role("button", name="Close", exact=True).click()
    words = page.locator("[data-name=words]")
    words.locator("input").fill("FLOU")
    assert words.locator("tbody tr:visible .term").all_inner_texts() == ["flour"]
    words.locator("input").fill("")
    words.locator("th.bar button").dblclick()
    counts = list(map(int, words.locator("td.bar").all_inner_texts()))
    assert counts == sorted(counts)
    page.locator(".map figcaption button").first.click()
    assert page.locator(".plane .faint").count() == 60


def test_users_text_stays_text_on_the_page_and_in_a_spreadsheet(show, study):
    texts = [f"fox </script>{ODD}", '=1+1 "hen"', "+owl", "-elk", "@eel"]
    page = show(study(texts, names=[ODD, *"abcd"], title=ODD, label=ODD, **{ODD: list("xxyyy")}))
    assert page.inner_text("h1") == ODD
    assert ODD in page.inner_text("#groups p")
    with page.expect_download() as download:
        page.locator("[data-name=documents] .action").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert rows[0]["Document"] == ODD
    assert [row["Begins"] for row in rows[1:]] == [f"'{text}" for text in texts[1:]]
    page.locator("[data-name=words]").get_by_text("fox").click()
    assert "fox </script>" in page.inner_text("dialog li")
    assert page.locator("img").count() == 0
