"""`pytest-dcb compare` on many pages, some of which cannot be compared."""

import json

import pytest

from pytest_dcb.cli import main
from tests.project import design


@pytest.fixture
def compare(project, capsys):
    for layout in ("table", "cards", "form"):
        project.write(f"{layout}.html", design(layout))
    project.write("empty.html", "")
    project.write("blank.html", "<html></html>")
    (project.path / "folder.html").mkdir()

    def compare(*arguments):
        return main(["compare", *arguments, f"--store={project.store}"]), *capsys.readouterr()

    return compare


def test_the_pages_that_can_be_read_are_compared_and_the_rest_are_named(compare):
    good, bad = ["table.html", "cards.html", "form.html"], ["empty.html", "folder.html", "blank.html", "gone.html"]
    mixed = [bad[0], good[0], bad[1], good[1], bad[2], good[2], bad[3]]
    code, table, complaints = compare(*good)
    assert (code, "could not" in complaints) == (0, False)
    code, printed, complaints = compare(*mixed)
    assert (code, printed) == (1, table)
    assert "4 of the 7 pages could not be compared" in complaints
    assert "blank.html: the page is blank" in complaints
    assert [name for name in mixed if f"  {name}: " in complaints] == bad

    code, printed, complaints = compare(*mixed, "--json")
    found, whole = json.loads(printed), json.loads(compare(*good, "--json")[1])
    assert (code, found["pages"], list(found["left_out"])) == (1, good, bad)
    assert {**found, "left_out": {}} == whole
    assert all(f"{name}: {reason}" in complaints for name, reason in found["left_out"].items())


def test_two_pages_that_remain_get_a_table_and_one_gets_none(compare):
    code, printed, _ = compare("table.html", "empty.html", "cards.html")
    assert (code, printed.split()[:3]) == (1, ["similarity", "1", "2"])
    assert compare("table.html", "empty.html", "empty.html", "--json")[:2] == (1, "")
