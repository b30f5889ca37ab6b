"""A design is all its files: in its identity, in the cache and in a saved run."""

import gzip
import json
import subprocess

import pytest

from pytest_dcb.run import load_run
from pytest_dcb.run.provenance import without_folders
from tests.project import design

SHELL = "<body><script src=main.js></script><link rel=stylesheet href=shared.css><!-- later.js -->"
STYLE = "p { letter-spacing: 0.1px }"


def write_apps(project, price="$85"):
    """`t0a` has a folder of its own, and `t0b` lies beside other files."""
    for name in ("m/t0a/index.html", "m/t0b.html"):
        page = project.write(name, SHELL)
        page.with_name("main.js").write_text(f"document.write({json.dumps(design(price=price))})")
        page.with_name("shared.css").write_text(STYLE)
        page.with_name("server.js").write_text("PRIVATE")
    project.write("m/t0a/later.js", "// loaded on a click")


def test_a_changed_script_is_a_changed_design_and_a_saved_run_can_be_scored_again(project):
    write_apps(project.suite())
    project.run("--dcb-model=dir:m", "--dcb-save=old.dcb")
    write_apps(project, price="$1")
    project.run("--dcb-model=dir:m", "--dcb-save=new.dcb")
    assert "0 of 2 designs are byte-identical" in project.command("diff", "old.dcb", "new.dcb").stdout

    old = load_run(project.path / "old.dcb")
    names = [sorted(kept.assets) for kept in old.kept_designs(old.designs)]
    assert names == [["later.js", "main.js", "shared.css"], ["main.js", "shared.css"]]
    assert (len(old.pages), len(old.assets)) == (1, 3)
    project.command("panel", "old.dcb", "--rescore", "--suite=suite", "--store=empty", "-o", "again.dcb")
    again = load_run(project.path / "again.dcb")
    assert [(d.digest, d.verdicts, d.signature) for d in again.designs] == [
        (d.digest, d.verdicts, d.signature) for d in old.designs
    ]


def test_a_saved_run_has_its_date_and_commit_and_no_absolute_path(project, tmp_path):
    folder = tmp_path / "Jo Doe (work)" / "m"
    folder.mkdir(parents=True)
    for brief, page in {"t0a": design(), "t0b": "No."}.items():
        (folder / f"{brief}.html").write_text(page)
    git = ["git", "-c", "user.name=a", "-c", "user.email=a@b.example", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["commit", "--allow-empty", "-m", "Start"], ["rev-parse", "HEAD"]):
        head = subprocess.run([*git, *command], cwd=project.path, capture_output=True, text=True, check=True).stdout
    project.suite(2).write("agent.py", "def design(prompt): open('/nowhere/Jo Doe/prompt.md')")
    models = f"--dcb-model=dir:{folder}", f"--dcb-model=dir:{folder}/", "--dcb-model=py:agent:design"
    project.run(*models, "--dcb-save=run.dcb", "--dcb-no-save-pages", "--dcb-report=r.html", "--dcb-max-broken=0")
    text = gzip.decompress((project.path / "run.dcb").read_bytes()).decode()
    text += (project.path / "r.html").read_text("utf-8")
    assert not [private for private in ("Jo Doe", tmp_path.parent.name) if private in text]
    run = load_run(project.path / "run.dcb")
    assert (run.commit, run.created[:2], run.pages) == (head.strip(), "20", {})
    assert "…/t1a.html is missing" in text


@pytest.mark.parametrize(
    ("message", "saved"),
    [
        ("both /a/b c/x.html and /a/b c/X.html could be", "both …/x.html and …/X.html could be"),
        ("No file: '/home/O'Neil/x.md' (/home/O'Neil/a.py:1)", "No file: '…/x.md' (…/a.py:1)"),
        (r"cannot read C:\Users\Jo Doe\x.html: gone", "cannot read …/x.html: gone"),
        ("m/t0a: lost https://cdn.test/a/b.js in shard 1/2", "m/t0a: lost https://cdn.test/a/b.js in shard 1/2"),
    ],
)
def test_only_absolute_folders_leave_a_message(message, saved):
    assert without_folders(message) == saved


def test_a_store_filled_under_other_fonts_gives_what_a_cold_one_does(project, monkeypatch):
    model = project.suite().model("m")
    usual = project.run(model, "--dcb-store=warm").json["models"]
    rule = "<match><edit name='family' mode='assign' binding='strong'><string>monospace</string></edit></match>"
    configuration = project.write(
        "fonts.conf", f"<fontconfig>{rule}<include>/etc/fonts/fonts.conf</include></fontconfig>"
    )
    monkeypatch.setenv("FONTCONFIG_FILE", str(configuration))
    warm, cold = (project.run(model, f"--dcb-store={name}").json["models"] for name in ("warm", "cold"))
    assert warm == cold != usual
