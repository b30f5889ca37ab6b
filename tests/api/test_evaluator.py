"""`score`, `compare` and `pick`, through a real Chromium."""

import asyncio
import json
import logging
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from pytest_dcb import api
from pytest_dcb.api.result import reward_of
from tests.generation.conftest import verdicts
from tests.llm.conftest import server  # noqa: F401
from tests.llm.streams import Answer
from tests.project import damaged, design

SHELL = "<body><script src=js/main.js></script>"
NEEDS_A_CDN = f"<script src=https://cdn.test/tailwind.js></script>{design()}"


def script_for(page):
    return f"document.write({json.dumps(page)})"


def test_the_api_and_the_plugin_agree_exactly(project, evaluator):
    models = project.suite().model("m", button="Share"), project.model("r", "form", "split")
    run = project.run(*models, "-k", "t0a", "--dcb-store=own").json
    result = evaluator.score(project.path / "m/t0a.html", "t0a", rivals=[project.path / "r/t0a.html"])
    measures = ("appropriateness", "critical", "originality")
    assert [getattr(result, name) for name in measures] == [run["models"]["m"][name]["value"] for name in measures]
    assert [id for id, verdict in result.verdicts.items() if verdict.met] == run["designs"][0]["met"]
    assert result.verdicts["C02"].evidence == run["designs"][0]["unmet"]["C02"]["evidence"]
    assert result.skipped == run["designs"][0]["skipped"] == ["C03"]


def test_text_a_file_a_folder_and_a_dict_are_one_design(evaluator, tmp_path):
    (tmp_path / "js").mkdir()
    (tmp_path / "index.html").write_text(SHELL)
    (tmp_path / "js/main.js").write_text(script_for(design()))
    files = {"./dist/index.html": SHELL, "dist\\js\\main.js": script_for(design()).encode()}
    forms = [f"Here:\n```html\n{design()}\n```", tmp_path, tmp_path / "index.html", files]
    assert [evaluator.score(form, "t0a").reward for form in forms] == [1, 1, 1, 1]
    wrong = {"index.html": SHELL, "js/main.js": script_for(design(price="$1"))}
    assert evaluator.score(wrong, "t0a").critical == 0


@pytest.mark.parametrize(
    ("given", "status", "reward"),
    [
        ("I cannot.", "broken", 0),
        ("<p hidden>x", "broken", 0),
        ({"main.js": ""}, "broken", 0),
        (NEEDS_A_CDN, "error", None),
        (Path("nowhere.html"), "error", None),
        ({"index.html": SHELL}, "error", None),
    ],
)
def test_the_models_fault_earns_0_and_any_other_earns_nothing(evaluator, given, status, reward):
    result = evaluator.score(given, "t0a", rivals=[design()])
    assert (result.status, result.reward, result.originality) == (status, reward, None)
    assert result.reason in result.feedback


def test_feedback_says_what_is_unmet_and_what_is_shared(evaluator):
    unmet, _, shared = evaluator.score(design(price="$1", button=""), "t0a", rivals=[design()]).feedback.splitlines()
    assert unmet == 'Unmet (critical): The price is $85. Found: "$85" is not shown'
    assert "like its nearest rival. They share: " in shared


def test_a_broken_rival_is_in_no_pair_and_one_in_error_is_raised(evaluator):
    alone = evaluator.score(design(), "t0a", rivals=[design("form")]).originality
    assert evaluator.score(design(), "t0a", rivals=["No.", "<p></p>", design("form")]).originality == alone
    assert alone == 1 - evaluator.compare(design(), design("form")).similarity
    with pytest.raises(api.IncompleteError, match=r"rivals\[1\]"):
        evaluator.score(design(), "t0a", rivals=[design(), NEEDS_A_CDN])
    with pytest.raises(api.BrokenDesignError, match="second design"):
        evaluator.compare(design(), "<p></p>")


@given(st.lists(st.booleans(), max_size=20), st.integers(0, 5), st.floats(0, 1), st.floats(0, 1))
def test_novelty_never_makes_up_for_an_unmet_criterion(others, critical, own, other):
    met = [True] * critical
    better = reward_of([*met, True, *others], met, own)
    assert 0.5 <= reward_of([*met, False, *others], met, other) < better <= 1
    assert 0 <= reward_of([*met, False, *others], [*met, False], other) < 0.5


def test_pick_takes_the_best_that_differ_and_never_a_broken_one(evaluator):
    twin, wrong = design().replace("Fernhollow", "Fernhallow"), design("split", price="$1")
    candidates = ["<p></p>", wrong, design(), twin, design("form", button="Share"), design("table")]
    picked = [result.design for result in evaluator.pick(candidates, "t0a", k=9)]
    assert picked == [design(), design("table"), design("form", button="Share"), twin, wrong]
    with pytest.raises(api.IncompleteError, match="no candidate"):
        evaluator.pick([NEEDS_A_CDN, "<p></p>"], "t0a")


def test_a_brief_given_in_place(evaluator):
    criteria = [{"text": "It costs $85.", "check": {"shows": "$85"}, "priority": "critical"}, "It looks calm."]
    result = evaluator.score(design(), "A price list.", criteria=criteria)
    assert (result.critical, list(result.verdicts), result.skipped) == (1, ["C01"], ["C02"])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda e: e.score(design(), "t0c"), "Did you mean `t0"),
        (lambda e: e.score(design(), "A price list."), "pass `criteria="),
        (lambda e: e.score(design(), "A.", criteria=["It looks calm."]), "none would be decided"),
        (lambda e: e.score(design(), "A.", criteria=[{"text": "A.", "chek": {}}]), "Did you mean `check`"),
        (lambda e: e.score("out/page.html", "t0a"), "pass Path"),
        (lambda e: e.score(None, "t0a"), "a design is HTML"),
        (lambda e: e.score({"a.html": "<p>a", "b.html": "<p>b"}, "t0a"), "Name one index.html"),
        (lambda e: e.score(design(), "t0a", rivals=design()), "in brackets"),
        (lambda e: e.pick([design()], "t0a", k=0), "`k` is 0"),
    ],
)
def test_a_mistake_in_the_call_is_refused(evaluator, call, message):
    with pytest.raises(api.UsageError, match=message):
        call(evaluator)


def test_a_judge_is_paid_once_and_its_failure_is_a_state_of_its_own(server, tmp_path):  # noqa: F811
    server.says(verdicts(C01=True), Answer(text="Hmm."))
    with api.Evaluator(judge="compatible:j", store=tmp_path) as judged:
        results = [judged.score(page, "A.", criteria=["Calm."]) for page in (design(), design(), design("form"))]
    assert [(result.status, result.reward) for result in results] == [("ok", 1), ("ok", 1), ("unjudged", None)]
    assert len(server.requests) == 4
    with pytest.raises(api.UsageError, match="closed"):
        judged.score(design(), "A.", criteria=[])


def test_threads_share_one_evaluator_even_inside_a_running_loop(evaluator):
    pages = [design(price=f"${80 + n}") for n in range(8)]

    async def from_a_loop():
        with ThreadPoolExecutor(8) as pool:
            return [*pool.map(lambda page: evaluator.score(page, "t0a"), pages), evaluator.score(pages[5], "t0a")]

    assert [result.critical for result in asyncio.run(from_a_loop())] == [0, 0, 0, 0, 0, 1, 0, 0, 1]


def test_the_async_evaluator_works_while_the_callers_loop_is_blocked(tmp_path, caplog):
    caplog.set_level(logging.INFO, "pytest_dcb")

    async def main():
        async with api.AsyncEvaluator(store=tmp_path) as evaluator:
            comparing = asyncio.ensure_future(evaluator.compare(design(), design()))
            await asyncio.sleep(0)
            for _ in range(600):
                if "loaded" in caplog.text:
                    break
                time.sleep(0.1)
            assert "loaded" in caplog.text
            (best,) = await evaluator.pick([design()], "A.", criteria=[])
            return (await comparing).similarity, best.reward, (await evaluator.score("", "A.", criteria=[])).reward

    assert asyncio.run(main()) == (pytest.approx(1), 1, 0)


@pytest.mark.parametrize("victim", ["chrom", "node"])
def test_it_survives_the_death_of_the_browser_or_its_driver_and_leaves_no_process(tmp_path, victim):
    others = set(psutil.Process().children(recursive=True))
    with api.Evaluator(store=tmp_path) as evaluator:
        evaluator.compare(design(), design())
        own = set(psutil.Process().children(recursive=True)) - others
        killed = [process for process in own if victim in process.exe()]
        for process in killed:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        assert killed
        assert evaluator.score(design("form"), "A.", criteria=[]).status == "ok"
    assert set(psutil.Process().children()) <= others


def test_a_program_that_never_closes_it_ends_quietly(tmp_path):
    program = "from pytest_dcb import api; e = api.Evaluator(); print(e.compare('<p>a', '<p>a').colour)"
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout, done.stderr) == (0, "1.0\n", "")


def test_a_cancelled_call_keeps_the_verdict_that_it_paid_for_and_closing_ends_the_rest(server, tmp_path):  # noqa: F811
    asked, release = threading.Semaphore(0), threading.Semaphore(0)
    server.says(lambda _: (asked.release(), release.acquire(timeout=60), verdicts(C01=True))[2])

    async def main():
        async with api.AsyncEvaluator(judge="compatible:j", store=tmp_path) as evaluator:
            first = asyncio.ensure_future(evaluator.score(design(), "A.", criteria=["Calm."]))
            await asyncio.to_thread(asked.acquire, timeout=60)
            first.cancel()
            await asyncio.sleep(0.2)
            release.release()
            assert (await evaluator.score(design(), "A.", criteria=["Calm."])).reward == 1
            assert len(server.requests) == 1
            unfinished = asyncio.ensure_future(evaluator.compare(design("form"), design("split")))
            await asyncio.sleep(0)
        with pytest.raises(api.UsageError, match="closed during"):
            await unfinished

    asyncio.run(main())


def test_a_call_cancelled_while_the_browser_starts_leaves_no_process(tmp_path):
    others = set(psutil.Process().children())

    def has_driver():
        # A child may end while it is read.
        with suppress(psutil.NoSuchProcess):
            return any("run-driver" in " ".join(child.cmdline()) for child in set(psutil.Process().children()) - others)

    async def main():
        async with api.AsyncEvaluator(store=tmp_path) as evaluator:
            call = asyncio.ensure_future(evaluator.compare(design(), design()))
            while not has_driver():
                await asyncio.sleep(0.01)
            call.cancel()

    asyncio.run(main())
    assert set(psutil.Process().children()) <= others


def test_a_pair_has_a_band_and_is_still_three_numbers(evaluator):
    same, other = evaluator.compare(design(), design()), evaluator.compare(design(), design("form"))
    assert (same, same.band) == ((1, 1, 1), "same design")
    assert other.band in ("variation", "related", "different")
    uncalibrated = replace(evaluator.score(design(), "t0a").signature, overview=None)
    assert api.compare(uncalibrated, uncalibrated).band is None
    assert "100% (same design) like" in evaluator.score(design(), "t0a", rivals=[design()]).feedback


def test_a_craft_defect_earns_nothing_for_originality(evaluator):
    finished = {"id": "f", "text": "It is finished.", "category": "craft", "check": {"craft": "finished"}}

    def rewards(page):
        rivals = design(), design("form")
        return [evaluator.score(page, "Show a price.", criteria=[finished], rivals=[one]).reward for one in rivals]

    near, far = rewards(design())
    assert near < far
    assert rewards(design() + "<p>Owner: undefined") == [0.5, 0.5]


def test_a_damaged_design_has_no_originality_is_no_rival_and_is_picked_last(evaluator):
    good, bad = design(), damaged(design("form"))
    result = evaluator.score(bad, "t0a", rivals=[good])
    assert (result.status, result.appropriateness, result.originality) == ("ok", 1, 0)
    assert "is blank" in result.damaged
    assert result.damaged in result.feedback
    assert result.reward < evaluator.score(design("form"), "t0a", rivals=[good]).reward
    assert evaluator.score(bad, "t0a").originality is None
    assert evaluator.score(good, "t0a", rivals=[bad]).originality is None
    assert evaluator.score(good, "t0a", rivals=[bad, good]).originality == 0
    candidates = [bad, good, design("table")]
    assert [one.design for one in evaluator.pick(candidates, "t0a", k=3)] == [good, design("table"), bad]
    assert [one.damaged for one in evaluator.pick([bad, good, good], "t0a", k=2)] == ["", ""]
