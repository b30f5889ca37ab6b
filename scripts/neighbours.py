"""A user's tests that lean on other plugins. `dev.py wheel` runs them beside the benchmark's cases."""

import asyncio

import pytest

from pytest_dcb.browser.executable import find_chromium


@pytest.fixture(scope="session")
def browser_type_launch_args():
    return {"executable_path": find_chromium()}


@pytest.mark.asyncio
async def test_with_pytest_asyncio(dcb_design):
    assert await asyncio.to_thread(lambda: dcb_design.text)


def test_with_pytest_playwright(dcb_design, page):
    page.goto(dcb_design.path.as_uri())
    assert page.locator("button").count()
