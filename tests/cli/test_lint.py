import re

import pytest

from pytest_dcb.cli import main
from pytest_dcb.cli.authoring.style import style_words

TASK, VET = "briefs/appointment.toml", "criteria/vet-appointment.toml"
CONFIRM = '{ control = ["confirm", "book", "reserve"] }'


@pytest.fixture
def lint(project, capsys):
    """The keys of the findings in the starter suite, after one replacement in one file."""
    main(["init"])

    def keys(name=TASK, old="", new=""):
        project.write(name, (project.path / name).read_text().replace(old, new, 1))
        code = main(["lint", "."])
        found = re.findall(r"(?m)^\S+\.toml: .+\. .+\. \[(.+)\]$", capsys.readouterr().out)
        assert code == bool(found)
        return found

    return keys


@pytest.mark.parametrize(
    ("name", "old", "new", "key"),
    [
        (TASK, "The beagle", "Use a dark theme. The beagle", "style:vet-appointment:dark theme"),
        (TASK, "2027.", "2027 at 2:30 pm.", "value:vet-appointment:2:30 pm"),
        (TASK, "is seen", "is seen by Ines Duarte", "value:vet-appointment:Ines Duarte"),
        (TASK, "$85", "$185", "value:vet-appointment:$185"),
        (TASK, "$40.", "$40. Total $125.", "pasted:vet-appointment:C08"),
        (VET, CONFIRM, '{ shows = "confirm" }', "pasted:vet-appointment:C07"),
        (VET, CONFIRM, '{ lacks = "error" }', "empty:vet-appointment:C07"),
        (
            VET,
            '{ shows = "Fernhollow" }',
            '{ any = [{ shows = "Fern" }, { lacks = "x" }] }',
            "empty:vet-appointment:C02",
        ),
        (VET, '"$85", by = "consultation"', '"$85"', "unlabelled:vet-appointment:C04"),
        (VET, 'shows = "$85"', 'shows = "$58"', "omitted:vet-appointment:C04"),
        (VET, 'derived = "$125"', 'derived = "$152"', "omitted:vet-appointment:C08"),
        (VET, '"scope"', '"goal"', "category:vet-appointment:scope"),
    ],
)
def test_each_fault_is_one_finding(lint, name, old, new, key):
    assert lint(name, old, new) == [key]


def test_a_lone_near_copy_and_accepting_it(lint, project):
    first = (project.path / TASK).read_text().partition("[briefs.piano")[0]
    project.write("briefs/copy.toml", first.replace("vet-appointment", "copy").replace("Miso", "Rex"))
    assert lint() == ["duplicate:copy:vet-appointment", "unpaired:copy", "no-criteria:copy"]
    project.write("lint.toml", '[accept]\n"unpaired:copy" = "Soon."\n"unpaired:gone" = "Was."')
    assert lint() == ["duplicate:copy:vet-appointment", "no-criteria:copy", "stale:unpaired:gone"]


@pytest.mark.parametrize(
    "text",
    [
        "Pay with a payment card. Members use a card to enter.",
        "Put the patient in a waiting list.",
        "Show the output of each solar panel and the power grid.",
        "Book a table for four, row F, and settle the bar tab.",
        "Dark roast coffee, clean linen, a modern art fair and a white paper.",
        "Brand: Kanban\nContent: a red flag on the dental chart.",
    ],
)
def test_a_word_in_its_plain_sense_is_no_style_word(text):
    assert style_words(text) == []


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Show the orders in a sortable table.", "in a sortable table"),
        ("Use cards.", "use cards"),
        ("Filters go in a sidebar.", "sidebar"),
        ("Give it a clean, modern look.", "clean, modern look"),
        ("Keep it minimal.", "minimal"),
        ("Sales as a bar chart", "bar chart"),
    ],
)
def test_style_words(text, words):
    assert style_words(text) == [words]
