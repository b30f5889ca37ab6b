import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import sync_playwright

from pytest_dcb.browser.executable import find_chromium
from tests.project import Project, design


@pytest.fixture(scope="session")
def scored(tmp_path_factory, shared_store):
    """Three models on four briefs, after a real run that left report.html, run.dcb and out.json.

    `twin` draws t0a as `plain` does, with the wrong price. `same` has one layout, no Export button and a blank t1b.
    """
    project = Project(SimpleNamespace(path=tmp_path_factory.mktemp("scored")), shared_store).suite(tasks=2)
    models = [
        project.model("plain"),
        project.model("twin", "split", "form"),
        project.model("same", "form", "form", button=""),
    ]
    project.write("twin/t0a.html", design("cards", price="$58"))
    project.write("same/t1b.html", "<html></html>")
    options = ["--dcb-report=report.html", "--dcb-save=run.dcb", "--dcb-usage=plain=3", "--dcb-usage=twin=1"]
    result = project.run(*models, *options)
    project.output, project.json = result.stdout.str(), result.json
    return project


@pytest.fixture(scope="module")
def reader():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium())


@pytest.fixture
def visit(reader):
    """Opens a report. The test fails if the page logs anything, or asks for anything but itself and its pictures."""
    context, complaints = reader.new_context(offline=True), []

    def visit(path, view="", width=1280, scheme="light"):
        page, own = context.new_page(), (path.as_uri(), f"{path.with_suffix('').as_uri()}-pictures/", "data:")
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error))
        page.on("request", lambda request: request.url.startswith(own) or complaints.append(request.url))
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        page.goto(f"{path.as_uri()}#{view}")
        return page

    yield visit
    context.close()
    assert not complaints


def texts(page, selector):
    return page.locator(f"{selector}:visible").all_text_contents()


def go(page, view):
    page.evaluate("view => { location.hash = view }", view)
    page.wait_for_selector(f"[data-view={re.split('[/?]', view)[0]}]")


def pictures_load(page):
    script = "images => Promise.all(images.map(image => { image.loading = 'eager'; return image.decode() }))"
    return len(page.locator("img").evaluate_all(script))


def is_in_sight(page, selector):
    """For each element, whether its top is in the window, below the header, and not scrolled out of its pane."""
    script = """all => all.map(one => {
      const { top } = one.getBoundingClientRect(), pane = one.closest(".pane")?.getBoundingClientRect();
      const header = document.querySelector("header").offsetHeight;
      return top >= Math.max(header, pane?.top ?? 0) - 1 && top < Math.min(innerHeight, pane?.bottom ?? Infinity) - 8;
    })"""
    return page.locator(f"{selector}:visible").evaluate_all(script)


def follow(page, link, view):
    link.click()
    page.wait_for_selector(f"[data-view={view}]")
