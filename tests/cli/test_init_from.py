"""`pytest-dcb init --from`, on prompts as people save them."""

import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_dcb.cli import main
from pytest_dcb.suite import load_suite
from tests.project import design

PROMPTS = ['A café menu, in red; with a sidebar.\n\nCall it "Zoë\'s" {x} \\ 1,200.', "A login page, with a dark theme."]
ROWS = [["menu", PROMPTS[0]], ["login", PROMPTS[1]]]


def table(*rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def lines(*records):
    return "\n".join(map(json.dumps, records))


def init(folder, content, *options):
    (path := folder / "prompts.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
    return main(["init", str(folder / "s"), "--from", str(path), *options])


def prompts_in(folder):
    return {brief.id: brief.prompt for brief in load_suite(folder / "s").briefs}


SAVED = {
    "excel": table(["ID", "Prompt"], *ROWS).encode("utf-8-sig"),
    "unicode text": table(["id", "prompt"], *ROWS, delimiter="\t").encode("utf-16"),
    "semicolons": "sep=;\n" + table(["id", "User prompt"], [], ROWS[0], ["", ""], ROWS[1], delimiter=";"),
    "title": table(["Prompts"], [], ["Brief ID", "Description"], *ROWS),
    "no header": table(*ROWS),
    "no header, semicolons": table(*ROWS, delimiter=";"),
    "unknown names": table(["Nr", "Aufgabe"], *ROWS),
    "unknown names, sep": "sep=;\n" + table(["Nr", "Aufgabe"], *ROWS, delimiter=";"),
    "unknown names, title": table(["Briefings Q1", ""], ["", ""], ["Nr", "Aufgabe"], *ROWS, delimiter=";"),
    "a longer answer": table(["input", "output", "id"], *([text, "<html>" * 99, id] for id, text in ROWS)),
    "json lines": "\ufeff" + lines(*({"id": id, "prompt": text} for id, text in ROWS)).replace("\n", "\r\n\r\n"),
    "json array": json.dumps([{"id": id, "text": text} for id, text in ROWS], indent=2),
    "chats": lines(
        *({"id": id, "messages": [{"role": "system"}, {"role": "user", "content": text}]} for id, text in ROWS)
    ),
}


@pytest.mark.parametrize("kind", SAVED)
def test_each_way_of_saving_gives_the_same_briefs(tmp_path, kind):
    assert init(tmp_path, SAVED[kind]) == 0
    assert prompts_in(tmp_path) == dict(ROWS)


@pytest.mark.parametrize("header", ["", "prompt\n", "Wunsch\n"])
def test_commas_in_a_plain_list_are_text(tmp_path, header):
    prompts = ["A bill of $1,200, paid by card.", "A shop for 2,000 people, in green."]
    assert init(tmp_path, header + "\n".join(prompts)) == 0
    assert sorted(prompts_in(tmp_path).values()) == prompts


def test_the_column_can_be_named_or_numbered(tmp_path):
    assert init(tmp_path, table(["id", "prompt", "short"], ["a", PROMPTS[1], "Login."]), "--column=Short") == 0
    assert init(tmp_path, table(["b", PROMPTS[1], "Menu."]), "--column=3") == 0
    assert prompts_in(tmp_path) == {"a": "Login.", "b": "Menu."}


def test_ids_are_made_usable_and_unique(tmp_path, capsys):
    ids = ["a", "A", "a-2", "../../up", "", "con", "größe.1", "x" * 300, "a"]
    rows = [[id, f"Page {number % 8}."] for number, id in enumerate(ids)]
    assert init(tmp_path, table(["id", "prompt"], *rows, ["empty", ""])) == 0
    found = {prompt: id for id, prompt in prompts_in(tmp_path).items()}
    assert [found[f"Page {n}."][:7] for n in range(8)] == [
        *("a", "A-3", "a-2", "up", "page-4-", "page-5-", "größe.1", "xxxxxxx")
    ]
    out = capsys.readouterr().out
    assert "Line 10 repeats line 2" in out
    assert "Line 11 has no prompt" in out


def test_viewport_locale_and_route(tmp_path):
    records = [
        {"viewport": {"width": 390, "height": 844}, "locale": "de_DE", "route": "/a"},
        {"viewport": "Mobile"},
        {},
    ]
    assert init(tmp_path, lines(*({"id": n, "prompt": "A page.", **more} for n, more in enumerate(records)))) == 0
    shown = [(brief.viewport, brief.locale, brief.route) for brief in load_suite(tmp_path / "s").briefs]
    assert shown == [((390, 844), "de-DE", "/a"), ((390, 844), None, None), (None, None, None)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no prompt"),
        ("id,viewport\na,390x844", "no column of prompts"),
        ("id,prompt\n", "holds no prompt"),
        ("id,prompt\na,A page, in red.", "line 2 has more cells"),
        ("a,A page, in red.\nb,A page.", "line 2 has 2 cells"),
        ('id,prompt\na,"A page.\nb,Another.', "line 2: unexpected end"),
        ("prompt,viewport\nA page.,\nAnother.,wide", "line 3: `viewport`"),
        ("prompt,locale\nA page.,German", "line 2: `German` is no locale"),
        ('{"prompt": "A page."}\n{"prompt": }', "line 2 is not valid JSON"),
        ("prompt\nA café.".encode("cp1252"), "Save it as CSV UTF-8"),
        pytest.param("prompt\n" + "A page.\n" * 10_001, "the limit is 10,000", id="too many"),
    ],
)
def test_a_bad_file_is_named_and_nothing_is_written(tmp_path, capsys, content, message):
    assert init(tmp_path, content) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "s").exists()


@settings(max_examples=30)
@given(st.text(st.characters(codec="utf-8") | st.sampled_from('"\\\n\r\x7f'), min_size=1).filter(str.strip))
def test_any_prompt_arrives_whole(tmp_path_factory, prompt):
    assert init(folder := tmp_path_factory.mktemp("any"), lines({"prompt": prompt})) == 0
    assert list(prompts_in(folder).values()) == [prompt.strip()]


def test_the_suite_lints_clean_runs_is_gated_on_variety_and_keeps_edits(project, capsys):
    layouts = ["cards", "table", "form", "split", "cards"]
    rows = [[f"b{n}", f"{PROMPTS[n % 2]} Version {n}."] for n in range(5)]
    assert init(project.path, table(["id", "prompt"], *rows)) == main(["lint", "s"]) == 0
    assert "[[criteria]]" in capsys.readouterr().out
    for number, layout in enumerate(layouts):
        project.write(f"varied/b{number}.html", design(layout))
        project.write(f"copies/b{number}.html", design("cards", price=f"${number}5"))
    gated = ["--dcb-suite=s", "--dcb-min=variety=0.2"]
    good = project.run(*gated, "--dcb-model=dir:varied", "--dcb-save=main.dcb", "--dcb-report=r.html")
    assert (good.ret, good.json["models"]["varied"]["variety"]["n"]) == (0, 10), good.text
    assert '<th data-measure="variety">' in (project.path / "r.html").read_text("utf-8")
    bad = project.run(*gated, "--dcb-model=dir:copies", "--dcb-baseline=main.dcb")
    assert bad.ret == 1
    assert "variety fell by" in bad.text
    assert "variety is 0.0" in bad.text

    edited = project.write("s/briefs/b0.toml", '[briefs.b0]\nprompt = "Edited."')
    assert init(project.path, table(["id", "prompt"], *rows, ["new", "A new one."])) == 0
    assert "`b0` has another prompt" in capsys.readouterr().out
    assert "Edited." in edited.read_text()
    assert len(prompts_in(project.path)) == 6


def test_devices_and_locales_are_known_by_their_values_and_a_change_is_noted(tmp_path, capsys):
    header = ["id", "prompt", "Sprache", "Gerät"]
    assert init(tmp_path, table(header, ["a", PROMPTS[1], "de-DE", "Phone"])) == 0
    (brief,) = load_suite(tmp_path / "s").briefs
    assert (brief.locale, brief.viewport) == ("de-DE", (390, 844))
    for row, said in [
        (["de_DE", "mobile"], "Already there: 1"),
        (["fr-FR", "tablet"], "has another viewport and locale"),
        (["Deutsch", "Handy"], "If one gives the `viewport` or `locale`, rename it so"),
    ]:
        assert init(tmp_path, table(header, ["a", PROMPTS[1], *row])) == 0
        out = capsys.readouterr().out
        assert said in out
        assert ("another" in out) == ("another" in said)
