"""The report, driven by mouse and keyboard in headless Chromium and Firefox."""

import csv
import json
import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest

import lexloom as lx

FLAGS = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
ODD = "<script>alert(1)<script><img src=x onerror=alert(1)>"


class Tab:
    """What a reader does, by a browser's `run`, `move`, `tap`, `wheel` and `press`."""

    def texts(self, selector):
        found = f"[...document.querySelectorAll({selector!r})]"
        return self.run(f"{found}.filter((it) => it.offsetParent).map((it) => it.textContent)")

    def place(self, selector, text="", across=0.5):
        """Scroll to the first such element, and give a point of it."""
        return self.run(f"""(() => {{
            const all = [...document.querySelectorAll({selector!r})];
            const found = all.find((it) => it.textContent.includes({text!r}));
            found.scrollIntoView({{block: "center", inline: "nearest"}});
            const box = found.getBoundingClientRect();
            return [box.x + box.width * {across}, box.y + box.height / 2].map(Math.round);
        }})()""")

    def click(self, selector, text=""):
        self.tap(*self.place(selector, text))

    def until(self, condition):
        for _ in range(200):
            if self.run(condition):
                return
            time.sleep(0.05)
        pytest.fail(f"Never true: {condition}")


class Chromium(Tab):
    def __init__(self, page):
        self.page, self.run, self.press = page, page.evaluate, page.keyboard.press
        self.move, self.tap = page.mouse.move, page.mouse.click

    def open(self, address, width):
        self.page.set_viewport_size({"width": width, "height": 667})
        self.page.goto(address)

    def wheel(self, x, y):
        self.move(x, y)
        self.page.mouse.wheel(0, 3000)


class Firefox(Tab):
    """Playwright drives only its own build, so this speaks Marionette, which any Firefox does."""

    def __init__(self, stream):
        self.stream = stream
        self.receive()
        self.send("NewSession")

    def receive(self):
        size = int(b"".join(iter(lambda: self.stream.read(1) or b":", b":")))
        return json.loads(self.stream.read(size))

    def send(self, command, **arguments):
        message = json.dumps([0, 1, f"WebDriver:{command}", arguments]).encode()
        self.stream.write(b"%d:%b" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert not error
        return result

    def open(self, address, width):
        self.send("SetWindowRect", width=width, height=760)  # It allows no less than 500.
        self.send("Navigate", url=address)

    def run(self, script):
        return self.send("ExecuteScript", script=f"return {script}", args=[])["value"]

    def act(self, device, *actions):
        self.send("PerformActions", actions=[{"type": device, "id": device, "actions": actions}])

    def move(self, x, y):
        self.act("pointer", {"type": "pointerMove", "x": x, "y": y})

    def tap(self, x, y):
        self.move(x, y)
        self.act("pointer", *({"type": it, "button": 0} for it in ("pointerDown", "pointerUp")))

    def wheel(self, x, y):
        self.act("wheel", {"type": "scroll", "x": x, "y": y, "deltaX": 0, "deltaY": 3000})

    def press(self, key):
        key = {"Tab": "\ue004", "Enter": "\ue006", "Escape": "\ue00c", "ArrowRight": "\ue014"}.get(
            key, key
        )
        self.act("key", *({"type": it, "value": key} for it in ("keyDown", "keyUp")))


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
def chromium(browser):
    """The test fails if the page logs, alerts or requests anything."""
    page, events = browser.new_page(), []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda happened: events.append(happened))
    page.on("request", lambda asked: asked.url.endswith("report.html") or events.append(asked))
    yield Chromium(page)
    page.close()
    assert not events


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("There is no firefox on PATH")
    profile = tmp_path_factory.mktemp("firefox")
    settings = 'user_pref("marionette.port", 0);\nuser_pref("network.dns.disabled", true);\n'
    (profile / "user.js").write_text(settings)
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port = profile / "MarionetteActivePort"
            for _ in range(600):
                if port.exists() and port.read_text():
                    break
                time.sleep(0.1)
            with socket.create_connection(("127.0.0.1", int(port.read_text())), 60) as connection:
                yield Firefox(connection.makefile("rwb"))
        finally:
            process.terminate()


@pytest.fixture(params=["chromium", "firefox"])
def tab(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def saved(html, tmp_path_factory):
    def saved(study):
        path = tmp_path_factory.mktemp("page") / "report.html"
        path.write_text(html(study), encoding="utf-8")
        return path.as_uri()

    return saved


@pytest.fixture(scope="module")
def sample(saved, study):
    years = [1950 + number // 12 * (1 + (number > 35)) for number in range(72)]
    return saved(study(lx.sample(), label="subject", year=years))


@pytest.fixture(scope="module")
def hotels(saved, reviews):
    return saved(reviews)


def test_a_phone_shows_the_findings_first_and_keeps_the_links_at_hand(tab, hotels):
    tab.open(hotels, 375)
    assert tab.run("document.documentElement.scrollWidth <= innerWidth")
    below = "document.querySelector('#findings dl').getBoundingClientRect().bottom"
    assert {"Main themes", "Praised", "Blamed", "What changed"} <= set(tab.texts("dt"))
    assert tab.run(below) < 800
    tab.click("dt a", "Blamed")
    tab.until(
        "Math.abs(document.getElementById('praise-and-blame').getBoundingClientRect().y) < 90"
    )
    assert tab.run("document.querySelector('nav').getBoundingClientRect().y") == 0
    heights = "[...document.querySelectorAll('.terms button')].map((it) => it.offsetHeight)"
    assert max(tab.run(heights)) < 30  # No word is broken.


def test_back_closes_the_quotes_and_the_wheel_leaves_the_page_alone(tab, sample):
    tab.open(sample, 1100)
    tab.click(".cloud button", "flour")
    assert {text.lower() for text in tab.texts("dialog mark")} == {"flour"}
    place = tab.run("scrollY")
    for point in ((5, 300), (500, 300)):
        tab.wheel(*point)
    time.sleep(0.3)
    assert tab.run("scrollY") == place
    tab.run("history.back()")
    tab.until("!document.querySelector('dialog').open")
    assert tab.run("[location.href, scrollY]") == [sample, place]
    tab.click(".cloud button", "flour")
    tab.click("dialog form button")
    tab.until("history.state === null")  # Closing leaves no step for Back to waste.


@pytest.mark.parametrize("part", ["h3 button", ".typical"])
def test_a_theme_opens_whole_documents_and_its_points(tab, sample, part):
    tab.open(sample, 1100)
    tab.click(f"#themes article {part}")
    texts, marks = tab.texts("dialog li span"), len(tab.texts("dialog .plane i:not(.faint)"))
    assert len(set(texts)) == 5
    assert set(texts) <= set(lx.sample())
    assert 8 <= marks == len(tab.texts(".map .plane button:not(.faint)")) <= 16
    tab.press("Escape")
    tab.until("history.state === null")
    tab.click(".map .theme")
    assert not tab.texts(".map .faint")


def test_a_point_opens_its_text_and_group_which_stay(tab, sample):
    tab.open(sample, 375)
    tab.click(".map .plane button")
    tab.move(3, 3)
    (source,), (text,) = tab.texts("dialog li small"), tab.texts("dialog li span")
    name, group, _ = source.split(" · ")
    assert (text, group) == (lx.sample()[name], lx.sample().meta["subject"][name])
    tab.press("Escape")
    tab.until("history.state === null")
    tab.click(".map figcaption button")
    assert len(tab.texts(".map .faint")) == 60


def test_pointing_at_a_trend_reads_its_values_and_gaps(tab, hotels):
    tab.open(hotels, 1100)
    for across, reading in ((0.05, "2018: 30"), (0.4, "2020: no documents")):
        tab.move(*tab.place("#trends .large svg", across=across))
        assert tab.texts("#trends .large figcaption") == [reading]


def test_tables_find_what_they_show_and_sort_numbers(tab, saved, study):
    kinds = ["-1", "-10", "0.5", "0.25", *map(str, range(1, 20))] + ["9"] * 1605
    tab.open(saved(study(["red fox"] * len(kinds), label="kind", kind=kinds)), 1100)
    names = "[data-name=groups] td.name"
    ordered = sorted(set(kinds), key=float)
    assert tab.texts(names) == ordered
    for wanted in (ordered, ordered[::-1]):
        tab.click("[data-name=groups] th button")
        assert tab.texts(names) == wanted
    tab.click("[data-name=groups] input")
    for key in "1,606":
        tab.press(key)
    assert tab.texts(names) == ["9"]


def test_the_keyboard_reaches_everything_in_few_steps(tab, sample):
    tab.open(sample, 1100)
    for _ in range(45):
        tab.press("Tab")
        if tab.run("!!document.activeElement.closest('#groups table')"):
            break
    for key in [*["ArrowRight"] * 4, "Enter"]:
        tab.press(key)
    assert tab.texts("dialog h2") == tab.texts("#groups .terms button")[:1]


@pytest.mark.parametrize("mode", [{"color_scheme": "dark"}, {"forced_colors": "active"}])
def test_a_heatmap_keeps_its_shades_in_other_modes(chromium, sample, mode):
    chromium.page.emulate_media(**mode)
    chromium.open(sample, 1100)
    colours = (
        "[...document.querySelectorAll({!r})].map((it) => getComputedStyle(it).backgroundColor)"
    )
    assert len(set(chromium.run(colours.format(".heatmap tbody td")))) >= 10
    if "color_scheme" in mode:
        assert chromium.run(colours.format("body")) == ["rgb(20, 25, 31)"]


@pytest.mark.parametrize(("scheme", "width"), [("light", 1100), ("dark", 375)])
def test_axe_finds_no_barrier(chromium, hotels, saved, study, scheme, width):
    if not (axe := os.environ.get("AXE_CORE")):
        pytest.skip("AXE_CORE does not name axe.min.js, of the npm package axe-core")
    check = "axe.run().then((it) => it.violations.map(({id, nodes}) => [id, nodes[0].html]))"
    chromium.page.emulate_media(color_scheme=scheme)
    for address in (hotels, saved(study(lx.sample().sample(20)))):
        chromium.open(address, width)
        chromium.run(Path(axe).read_text("utf-8"))
        chromium.run("document.querySelectorAll('details').forEach((it) => (it.open = true))")
        assert chromium.run(check) == []
        chromium.click("dd button")
        assert chromium.run(check) == []


def test_users_text_stays_text_on_the_page_and_in_a_spreadsheet(chromium, saved, study):
    texts, page = [f"fox </script>{ODD}", '=1+1 "hen"', "+owl", "-elk", "@eel"], chromium.page
    found = study(texts, names=[ODD, *"abcd"], title=ODD, label=ODD, **{ODD: list("xxyyy")})
    chromium.open(saved(found), 1100)
    assert page.inner_text("h1") == ODD
    assert ODD in page.inner_text("#groups p")
    with page.expect_download() as download:
        chromium.click("[data-name=documents] .action")
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert rows[0]["Document"] == ODD
    assert [row["Begins"] for row in rows[1:]] == [f"'{text}" for text in texts[1:]]
    chromium.click("[data-name=words] button", "fox")
    assert "fox </script>" in page.inner_text("dialog li")
    assert page.locator("img").count() == 0
