"""What is paid for is kept, and found again."""

import errno
import shutil
from pathlib import Path

import pytest

from pytest_dcb.design import Design
from pytest_dcb.errors import DcbError
from pytest_dcb.llm.endpoint import PROVIDERS
from pytest_dcb.llm.paid_results import FORMAT, PaidEntry, PaidRecord
from pytest_dcb.store import Store
from tests.generation.conftest import PAGE, agreeable, variant
from tests.llm.stand_in import Status
from tests.llm.streams import Answer
from tests.project import design

SAMPLE = Path(__file__).with_name("stored")
# Nothing listens on port 0, and it is refused as an address before any request.
NOWHERE = "http://127.0.0.1:0"


def files_in(store, kind="designs"):
    return set((store / kind).glob("*"))


def test_all_that_determines_a_design_misses_the_cache_and_nothing_else_does(server, run, project):
    server.says(Answer(PAGE))
    project.write("system.md", "Be bolder.")
    changes = [{}, {"source": "openai:b"}, {"source": "compatible:a"}, {"base_url": f"{server.url}/2"}, {"version": 2}]
    changes += [{"system": "Be bold."}, {"system_file": "system.md"}, {"effort": "low"}, {"temperature": 0}]
    changes += [{"top_p": 0.5}, {"max_output_tokens": 9000}, {"extra": "{ seed = 1 }"}, {"tool": False}]
    for count, change in enumerate(changes, 1):
        run(variant(project, **{"source": "openai:a", **change}))
        assert len(server.requests) == count, change
    same = {"lab": "x", "timeout": 5, "retries": 1, "price": "{ input = 1, output = 1 }", "key_variable": "UNSET"}
    assert run(variant(project, source="openai:a", **same), concurrency=2, budget=0).complete
    assert len(server.requests) == len(changes)
    project.write("suite/briefs/t0.toml", (project.path / "suite/briefs/t0.toml").read_text().replace("Brief", "New"))
    run("openai:a")
    assert len(server.requests) == len(changes) + 1


@pytest.mark.parametrize("status", [401, 400])
def test_a_refresh_keeps_the_old_designs_and_resumes_until_it_is_complete(server, run, project, capfd, status):
    server.says(Answer(PAGE), Answer(PAGE), Answer(design("table")), Status(status), Answer(design("table")))
    run("openai:m", briefs=2)
    old = {path: path.read_bytes() for path in files_in(project.store)}
    assert not run("openai:m", briefs=2, refresh=True, concurrency=1).complete
    assert run("openai:m", briefs=2, refresh=True).complete
    assert "Resuming an interrupted run: 1 designs of m" in capfd.readouterr().err
    assert {result.digest for result in run("openai:m", briefs=2).designs} == {Design(design("table")).digest}
    assert len(server.requests) == 5
    assert old == {path: path.read_bytes() for path in old}
    run("openai:m", briefs=2, refresh=True)
    assert len(server.requests) == 7


@pytest.mark.parametrize("junk", ["{}\n```\nNotes: it costs $58.", "<thinking><p>$58</p></thinking>\n{}"])
def test_a_design_stored_with_other_text_is_read_again_and_keeps_the_next_ones_key(
    server, run, project, monkeypatch, junk
):
    page = f"{PAGE}</html>"
    server.says(Answer(junk.format(page)))
    model = variant(project, source="openai:m", show_first=True)
    with monkeypatch.context() as unread:
        unread.setattr("pytest_dcb.sources.replies.html_in", str)
        unread.setattr("pytest_dcb.sources.generated.html_in", str)
        assert run(model, briefs=2).designs[0].digest == Design(junk.format(page)).digest
    assert [result.digest for result in run(model, briefs=2).designs] == [Design(page).digest] * 2
    assert len(server.requests) == 2


def test_one_damaged_file_loses_nothing(server, run, project):
    server.says(agreeable)
    before = files_in(project.store) | files_in(project.store, "verdicts")
    first = run("openai:m", judge="compatible:j").designs
    paid = (files_in(project.store) | files_in(project.store, "verdicts")) - before
    assert len(paid) == 4
    for path in paid:
        whole = path.read_bytes()
        path.write_bytes(whole[:-9])
        assert run("openai:m", judge="compatible:j").designs == first
        path.write_bytes(whole)
    assert len(server.requests) == 2


@pytest.mark.parametrize("paid", [0, 1])
def test_a_full_disk_stops_the_paying(server, run, monkeypatch, paid):
    write = Path.write_bytes

    def write_while_there_is_room(path, data):
        if path.parent.name == "designs" and len(server.requests) >= paid:
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, data)

    monkeypatch.setattr(Path, "write_bytes", write_while_there_is_room)
    server.says(Answer(PAGE))
    (gap,) = run("openai:m", briefs=2, samples=4, concurrency=1).gaps[:1]
    assert "No space left" in gap
    assert len(server.requests) == paid


def test_what_the_first_release_stored_still_opens(server, run, project, monkeypatch):
    """Never write these files again. If this fails, users would pay a second time for all that they have."""
    shutil.copytree(SAMPLE, project.store, dirs_exist_ok=True)
    for provider in PROVIDERS.values():
        monkeypatch.setenv(provider.base_variable, NOWHERE)
    (result,) = run("anthropic:sample", judge="compatible:sample").designs
    assert (result.status, result.cost.output_tokens, result.verdicts["C03"].evidence) == ("ok", 4000, "Seen.")


def test_what_a_later_release_stored_is_not_overwritten(tmp_path):
    entry = PaidEntry(Store(tmp_path), "designs", "key")
    entry.write(PaidRecord(format=FORMAT + 1))
    with pytest.raises(DcbError, match="later release"):
        entry.read(PaidRecord)
