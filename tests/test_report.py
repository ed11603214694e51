"""The report in real Chromium, opened from a copy of its folder."""

import io
import shutil

import pandas as pd
import pytest
from PIL import Image, ImageChops, ImageOps
from playwright.sync_api import expect, sync_playwright
from sklearn.metrics.pairwise import cosine_similarity

from tests.pictures import scene, write_classes
from tests.projects import Study

SCRIPT = "<script>alert(1)"
MARKUP = '<b>"&amp;<img src=x onerror=alert(1)>'


def report_of(folder, *settings):
    study = Study.create(folder / "study", "--source", folder / "photos")
    said = study.pixgrove("run", "-S", "features=[pixels]", *settings).said
    assert said.count(f"The report: {(study.root / 'report/index.html').as_uri()}") == 1
    shutil.copytree(study.root / "report", folder / "sent on")
    return study


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("labelled")
    for split, count, first in ("train", 16, 0), ("test", 4, 50):
        write_classes(
            folder / "photos" / split, {SCRIPT: count, "=1+1": count, MARKUP: count}, first
        )
    scene(0).save(folder / "photos/train/=1+1/café.jpg")
    ImageOps.expand(scene(0), 4).save(folder / "photos/test" / SCRIPT / "leak.jpg")
    return report_of(folder, "-S", "compare_classifiers.seeds=2")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium")
        assert chromium, "These tests need `chromium` on PATH."
        quiet = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)


@pytest.fixture
def visit(browser):
    """Opens a report. The test fails on any error, alert or request for something else."""
    faults, pages = [], []

    def visit(study, **options):
        folder = (study.root.parent / "sent on").as_uri()
        pages.append(page := browser.new_page(**options))
        page.on("console", lambda message: faults.append(message.text))
        for event in "pageerror", "dialog":
            page.on(event, faults.append)
        # Chromium reports a download as a navigation that failed.
        page.on("requestfailed", lambda r: r.url.endswith(".csv") or faults.append(r.url))
        page.on("request", lambda r: r.url.startswith(folder) or faults.append(r.url))
        page.goto(f"{folder}/index.html")
        return page

    yield visit
    for page in pages:
        page.close()
    assert faults == []


def picture_of(element):
    element.page.wait_for_timeout(300)
    return Image.open(io.BytesIO(element.screenshot())).convert("RGB")


def differ(first, second):
    return ImageChops.difference(first, second).getbbox() is not None


def see_everything(page):
    for tab in page.locator(".tabs > .choices:not([hidden]) button").all():
        tab.click()
    for chart in page.locator("[data-chart]:visible").all():
        chart.scroll_into_view_if_needed()
        expect(chart.locator("svg").first).to_be_visible()


def test_it_starts_with_the_findings_and_names_stay_text(labelled, visit):
    page = visit(labelled)
    see_everything(page)
    first = page.locator("section").first
    expect(first).to_contain_text("62 images in 3 classes")
    expect(first).to_contain_text("1 held-out image has a copy")
    expect(first).to_contain_text("1 pair of copies has two different labels")
    for name in SCRIPT, MARKUP:
        for place in "#map-legend", "#tree ol", ".confusion table":
            page.locator(place).scroll_into_view_if_needed()
            expect(page.locator(place)).to_contain_text(name)
        expect(page.locator("#collection .ytick", has_text=name[:14])).to_have_count(1)
    assert page.locator("main script, main img[src=x]").count() == 0


def test_the_map_zooms_searches_colours_and_shows_neighbours(labelled, visit):
    page = visit(labelled)
    canvas = page.locator("canvas")
    whole = picture_of(canvas)
    canvas.hover()
    page.mouse.wheel(0, -300)
    assert differ(whole, picture_of(canvas))
    page.get_by_text("Whole map").click()
    assert not differ(whole, picture_of(canvas))
    page.select_option("#map-colour", "Split")
    assert differ(whole, picture_of(canvas))
    expect(page.locator("#map-legend button")).to_have_count(3)

    page.fill("#map-search", "CAFE")
    expect(page.locator("#map-status")).to_contain_text("1 of 62")
    page.locator("#map-found .thumb").click()
    page.get_by_text("Clear").click()
    canvas.click()  # the image was brought to the middle
    expect(page.locator("#map-details")).to_contain_text("train/=1+1/café.jpg")
    titles = [t.get_attribute("title") for t in page.locator("#map-details .strip .thumb").all()]
    table = pd.read_parquet(labelled.root / "data/embeddings/pixels.parquet").set_index("path")
    cosines = cosine_similarity([*table["embedding"]], [table["embedding"]["train/=1+1/café.jpg"]])
    assert titles == list(table.index[cosines[:, 0].argsort()[::-1][1:9]])


def test_the_keyboard_drives_the_map_and_the_cut(labelled, visit):
    page = visit(labelled)
    for key in "+", "ArrowLeft", "Enter":
        page.locator("canvas").press(key)
    expect(page.locator("#map-details .strip .thumb")).to_have_count(8)
    page.locator("#tree input").scroll_into_view_if_needed()
    expect(page.locator("#tree li")).to_have_count(3)
    page.locator("#tree input").press("ArrowLeft")
    expect(page.locator("#tree li")).to_have_count(2)
    expect(page.locator("#tree ol")).to_contain_text("2 classes")


def test_a_confusion_cell_shows_its_images(labelled, visit):
    page = visit(labelled)
    page.get_by_label("=1+1 taken for =1+1: 4 images").click()
    thumbs = page.locator(".behind .thumb")
    assert {t.get_attribute("title") for t in thumbs.all()} == {
        f"test/=1+1/1-{seed}.jpg" for seed in range(50, 54)
    }
    red, green, blue = picture_of(thumbs.first).resize((1, 1)).getpixel((0, 0))
    assert green > max(red, blue) + 20  # that class's tint, so the right part of the sheet
    thumbs.first.press("Enter")
    expect(page.locator("dialog")).to_contain_text("100 × 100 px")


def test_every_table_downloads_and_holds_no_formula(labelled, visit):
    page = visit(labelled)
    with page.expect_download() as download:
        page.get_by_label("Classes as CSV", exact=True).click()
    assert "'=1+1" in pd.read_csv(download.value.path())["class"].tolist()
    links = page.locator("a.download").all()
    assert len(links) == page.locator(".table").count() > 10
    for link in links:
        table = pd.read_csv(labelled.root / "report" / link.get_attribute("href"), dtype=str)
        assert not any(str(cell).startswith("=") for cell in table.to_numpy().ravel())


def test_it_fits_a_phone_in_the_dark(labelled, visit):
    page = visit(labelled, viewport={"width": 360, "height": 700}, color_scheme="dark")
    see_everything(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert max(picture_of(page.locator("h1")).getpixel((300, 2))) < 60
    page.locator("#theme").click()
    assert min(picture_of(page.locator("h1")).getpixel((300, 2))) > 200


def test_a_clean_export_keeps_the_layout_and_drops_the_leak(labelled, tmp_path):
    labelled.pixgrove("export", tmp_path / "out", "--clean")
    photos = labelled.root.parent / "photos"
    before, after = (
        {f.relative_to(d) for f in d.rglob("*.jpg")} for d in (photos, tmp_path / "out")
    )
    assert [file.name for file in before - after] == ["leak.jpg"]
    assert after < before
    assert labelled.metrics("leak_effect")["leaked_test_images"] == 1


def test_without_labels_it_shows_groups_and_says_that_the_map_is_a_sample(tmp_path, visit):
    write_classes(tmp_path / "kinds", dict.fromkeys("abc", 15))
    (tmp_path / "photos").mkdir()
    for file in tmp_path.glob("kinds/*/*"):
        file.rename(tmp_path / "photos" / file.name)
    page = visit(report_of(tmp_path, "-S", "map.max_images=30", "-S", "groups.k=4"))
    see_everything(page)
    expect(page.locator("#map")).to_contain_text("a sample: 30 of 45 images")
    page.locator("#groups .tree").scroll_into_view_if_needed()
    expect(page.locator("#groups li")).to_have_count(4)
    expect(page.locator("#map-legend span").last).to_have_text("Group 4")
    assert page.locator("#tree, #classifiers").count() == 0
