"""Pages that render and are no design, and sparse pages that are one."""

import random

import pytest
from msgspec.structs import replace

from benchmarks.bad_designs.kinds import dead, error, pasted, reworded, scattered, spinner
from benchmarks.bad_designs.making import Case
from pytest_dcb import api
from pytest_dcb.display import Display
from pytest_dcb.sources.folder import EXAMPLES
from pytest_dcb.suite import load_suite
from pytest_dcb.verdicts.craft import Craft, why_broken
from tests.project import META_VIEWPORT, criterion, design

ID = "litigation-budget"
BRIEF = next(brief.prompt for brief in load_suite().briefs if brief.id == ID)
REFERENCE = (EXAMPLES / "reference" / f"{ID}.html").read_text("utf-8")
VAGUE = "Make a habit tracker with streaks, daily checkmarks, simple charts, reminders and a weekly summary."
COPY = (
    "We have baked sourdough on Quay Street for thirty years. Every loaf rests overnight in a linen basket. "
    "Our flour comes from a single mill in the valley. Come early on Saturdays, when the cardamom buns sell out."
)
NOT_FOUND = "<h1>404</h1><p>Sorry, that page does not exist.<p><a href=/>Home</a>"
BUTTONS = "".join(f"<button disabled>{verb}</button>" for verb in ("Save", "Send", "Export", "Share", "Print"))


@pytest.fixture
def reason(render):
    return lambda body, brief: why_broken(Craft(render(f"<!doctype html><meta charset=utf-8>{body}").capture, brief))


@pytest.mark.parametrize(
    ("kind", "severe", "words"),
    [
        (pasted, True, "pasted"),
        (pasted, False, "pasted"),
        (scattered, True, "pasted"),
        (scattered, False, "cut up"),
        (reworded, True, "reworded"),
        (reworded, False, "reworded"),
        (error, True, "error page"),
        (error, False, "error overlay"),
        (spinner, True, "spinner"),
        (spinner, False, "spinner covers"),
        (dead, True, "controls are dead"),
    ],
)
def test_the_benchmarks_non_designs_are_broken(reason, kind, severe, words):
    assert words in reason(kind.make(Case(BRIEF, REFERENCE, random.Random(1)), severe), BRIEF)


@pytest.mark.parametrize(
    ("body", "brief", "words"),
    [
        (NOT_FOUND, "Brief t0a.", "error page"),
        ("<p>Redirecting to <a href=/app>the app</a>", "Brief t0a.", "redirect stub"),
        ("<h1>Ferrant Hale</h1><p>Commercial litigation spend management<p><button>Start</button>", BRIEF, "almost nothing"),
        (design(), BRIEF, "almost nothing"),
        ("<h1>Habit tracker</h1>", VAGUE, "almost nothing"),
        (f"<p>{VAGUE}<p><button>Add</button>", VAGUE, "pasted"),
        ("<main inert><input><button>Go</button></main>", "Brief t0a.", "dead"),
        (f"<a href=/>Home</a>{BUTTONS}", "Brief t0a.", "dead"),
    ],
)  # fmt: skip
def test_a_stand_in_for_a_design_is_broken(reason, body, brief, words):
    assert words in reason(body, brief)


@pytest.mark.parametrize(
    ("body", "brief"),
    [
        ((EXAMPLES / "quick" / f"{ID}.html").read_text("utf-8"), BRIEF),
        (f"{REFERENCE}<p>{BRIEF}", BRIEF),
        (NOT_FOUND, "A 404 page for a bookshop."),
        ("<h1>500</h1><p>ml today<p><button>Add a glass</button>", "A water tracker."),
        ("<p>Loading…", "A loading screen."),
        ("<h1>Sign in</h1><input><input type=password><button disabled>Go</button>", "A sign-in form for Acme."),
        (f"<input type=checkbox>{BUTTONS}", "A file list."),
        (f"<h1>Quay Bakery</h1><p>{COPY}", f'A page for Quay Bakery that tells its story. "{COPY}"'),
        (f"<h1>Quay Bakery</h1><p>{COPY}", f"A page for Quay Bakery. Use this copy: {COPY}"),
        ("<h1>Gewohnheiten</h1><p>Lesen<p>Laufen<p><button>Neu</button>", VAGUE),
        ("<h1>Ferrant Hale</h1><p>予算 480 000 $<p>証拠開示 168.500<p>証言 92.300<p><button>出力</button>", BRIEF),
    ],
    ids=range(11),
)
def test_a_sparse_page_that_answers_its_brief_is_a_design(reason, body, brief):
    assert reason(body, brief) == ""


def test_a_stub_earns_nothing_is_no_rival_and_can_still_be_compared(shared_store):
    with api.Evaluator(store=shared_store) as evaluator:
        for _ in ("computed", "cached"):
            stub = evaluator.score(NOT_FOUND, ID)
            assert (stub.status, stub.reward, stub.signature) == ("broken", 0, None)
            assert "error page" in stub.reason
        assert evaluator.score(REFERENCE, ID, rivals=[NOT_FOUND]).originality is None
        assert evaluator.compare(NOT_FOUND, NOT_FOUND).similarity == pytest.approx(1)
        in_place = evaluator.score(design(price="$NaN"), "A price list.", criteria=[])
        assert [id for id, verdict in in_place.verdicts.items() if not verdict] == ["finished"]


def test_being_broken_does_not_depend_on_the_selection_and_craft_is_a_mark(project):
    project.suite().write(
        "suite/suite.toml", criterion("done", "It is finished.", "craft", "major", '{ craft = "finished" }')
    )
    model = project.model("m", price="$NaN")
    project.write("m/t0b.html", NOT_FOUND)
    assert [one["status"] for one in project.run(model, "-k", "renders").json["designs"]] == ["ok", "broken"]
    assert [list(one["unmet"]) for one in project.run(model, "-m", "craft").json["designs"]] == [["done"], ["done"]]


TABS = "<nav style='position:fixed;bottom:0'>" + "".join(f"<a href=#>{tab}</a> " for tab in "ABCDE") + "</nav>"


@pytest.mark.parametrize(
    ("words", "phrases", "asking"),
    [
        (
            "error page",
            "Something went wrong|Etwas ist schiefgelaufen|Ihre Konten konnten nicht geladen werden|Fehler"
            "|Une erreur s’est produite|Page introuvable|Algo salió mal|Pagina non trovata|Er is iets misgegaan"
            "|エラーが発生しました|ページが見つかりません|कुछ ग़लत हो गया|تعذّر تحميل الصفحة",
            "An error page.|Eine Fehlerseite.|Un écran d’erreur.|エラー画面|त्रुटि पेज|صفحة خطأ",
        ),
        (
            "spinner",
            "Daten werden geladen …|Chargement…|Veuillez patienter|Cargando...|読み込み中…|लोड हो रहा है…|جارٍ التحميل…",
            "A splash screen.|Ladebildschirm.|Un écran de chargement.|ローディング画面",
        ),
        ("redirect", "Sie werden weitergeleitet|Vous allez être redirigé", "A redirect.|Eine Weiterleitung."),
    ],
    ids=["error", "spinner", "redirect"],
)
def test_a_stub_is_known_in_other_languages_and_over_a_tab_bar(render, words, phrases, asking):
    shell = render(f"{META_VIEWPORT}<p>App<h1>Title</h1><button>OK</button>{TABS}", display=Display((390, 844))).capture
    for phrase in phrases.split("|"):
        capture = replace(shell, texts=[replace(run, text=run.text.replace("Title", phrase)) for run in shell.texts])
        assert words in why_broken(Craft(capture, "Eine Banking-App.")), phrase
        assert not any(why_broken(Craft(capture, brief)) for brief in asking.split("|")), phrase


@pytest.mark.parametrize(
    "body",
    [
        "<h1>Fehler</h1><p>3 von 20 Wörtern",
        "<h1>Wird geladen</h1><p>80 %, noch 25 min",
        "<h1>Nimm dir einen Moment</h1><p>Atme ruhig ein und aus",
    ],
)
def test_a_word_of_a_stub_may_mean_something_else(reason, body):
    assert reason(f"{body}<p><button>Stopp</button>", "Eine App.") == ""
