"""A user's project in a scratch folder: a small suite, folders of designs, and pytest run on them."""

import json

import pytest

from tests.forked import run_module

WITHOUT_UNUSED_PLUGINS = ("-p", "no:hypothesispytest", "-p", "no:anyio")
STYLE = """<style>body{margin:0;font:16px sans-serif}h1{margin:16px}.card{border:1px solid #999;background:#f4f4f8;
padding:16px}td{padding:12px;border-bottom:1px solid #999}button{background:#25f;color:#fff;padding:8px}</style>"""
CARD = "<div class=card><h3>Item</h3><p>Some words about it</p><p>More words</p></div>"
LAYOUTS = {
    "cards": "{head}<div style='display:grid;grid-template-columns:repeat(3,1fr);gap:24px;padding:24px'>"
    + CARD * 6
    + "</div>",
    "table": "<div style='display:flex'><nav style='width:220px;height:720px;background:#123;color:#fff'>"
    + "<p>Menu entry</p>" * 6
    + "</nav><main style='flex:1'>{head}<table style='width:100%'>"
    + "<tr><td>Name<td>Place<td>State<td>Owner" * 8
    + "</table></main></div>",
    "form": "<div class=card style='width:380px;margin:60px auto;background:#fec'>{head}"
    + "<p><label>Field<br><input style='width:340px;height:30px'></label></p>" * 4
    + "</div>",
    "split": "<div style='display:flex;height:720px'><div style='flex:1;padding:200px 60px'>{head}</div>"
    "<svg width=640 height=720 style='background:#3a6'><circle cx=300 cy=300 r=200 /></svg></div>",
}


def design(layout="cards", price="$85", button="Export"):
    head = f"<h1>Fernhollow</h1><p>Consultation {price}</p>" + (f"<button>{button}</button>" if button else "")
    return f"<!doctype html>{STYLE}{LAYOUTS[layout].replace('{head}', head)}"


def damaged(page):
    """The page with most of its words pushed three screens down, and every word kept."""
    return page.replace("</h1>", "</h1><div style='height:2400px'></div>", 1)


META_VIEWPORT = '<meta name=viewport content="width=device-width, initial-scale=1">'


def phone_design(rows=8):
    bar = "<header style='background:#123;color:#fff;padding:16px'>Fernhollow</header>"
    head = "<h1>Your visits</h1><p style='margin:16px'>Consultation $85 <button>Export</button></p>"
    cards = "".join(
        f"<div class=card style='margin:16px'><b>Visit {n}</b><p>In room {n}</p></div>" for n in range(rows)
    )
    tabs = "<nav style='position:fixed;inset:auto 0 0;background:#fff;padding:16px'><a href=#a>Home</a></nav>"
    return f"<!doctype html>{META_VIEWPORT}{STYLE}{bar}{head}{cards}{tabs}"


def criterion(id, text, category, priority, check=None):
    rule = f"check = {check}\n" if check else ""
    return f'[[criteria]]\nid = "{id}"\ntext = "{text}"\ncategory = "{category}"\npriority = "{priority}"\n{rule}\n'


CRITERIA = (
    criterion("C01", "The price is $85.", "content", "critical", '{ shows = "$85" }')
    + criterion("C02", "It can be exported.", "actions", "major", '{ control = "export" }')
    + criterion("C03", "It is the right kind of screen.", "scope", "critical")
)


class Project:
    """Task `t0` has the briefs `t0a` and `t0b`. Each has two criteria with a rule and one for the judge."""

    def __init__(self, pytester, store):
        self.pytester, self.path, self.store = pytester, pytester.path, store
        self.briefs = []

    def write(self, name, text):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        return path

    def suite(self, tasks=1, criteria=CRITERIA):
        self.briefs = [f"t{task}{side}" for task in range(tasks) for side in "ab"]
        for task in range(tasks):
            briefs = "".join(f'[briefs.t{task}{side}]\nprompt = "Brief t{task}{side}."\n' for side in "ab")
            self.write(f"suite/briefs/t{task}.toml", f'archetype = "{("listing", "form-flow")[task % 2]}"\n{briefs}')
        for brief in self.briefs:
            self.write(f"suite/criteria/{brief}.toml", criteria)
        return self

    def model(self, name, a="cards", b="table", **changes):
        """A folder with one layout for every task's first brief and another for its second. Returns its option."""
        for brief in self.briefs:
            self.write(f"{name}/{brief}.html", design(a if brief.endswith("a") else b, **changes))
        return f"--dcb-model=dir:{name}"

    def arguments(self, *arguments):
        suite = ["--dcb-suite=suite"] if self.briefs else []
        return [*suite, f"--dcb-store={self.store}", "--dcb-json=out.json", *WITHOUT_UNUSED_PLUGINS, *arguments]

    def pytest(self, *arguments):
        """pytest in a process of its own, with just these arguments."""
        done = run_module("pytest", [f"--basetemp={self.path}.tmp", *WITHOUT_UNUSED_PLUGINS, *arguments], self.path)
        print(done.stdout, done.stderr)
        return pytest.RunResult(done.returncode, done.stdout.splitlines(), done.stderr.splitlines(), 0)

    def run(self, *arguments, new_interpreter=False):
        """pytest on the project. The result's `json` is what --dcb-json wrote, if anything."""
        output = self.path / "out.json"
        output.unlink(missing_ok=True)
        result = (self.pytester.runpytest_subprocess if new_interpreter else self.pytest)(*self.arguments(*arguments))
        result.json = json.loads(output.read_text("utf-8")) if output.exists() else None
        result.text = "\n".join(result.outlines + result.errlines)
        return result

    def command(self, *arguments):
        """The pytest-dcb command."""
        return run_module("pytest_dcb", arguments, self.path)
