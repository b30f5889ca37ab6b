"""A build reads nothing outside the design, and runs none of it. Every file here is made by the test."""

import json

import pytest

from pytest_dcb.components.errors import UnsupportedComponentError
from pytest_dcb.components.imports import Resolver
from pytest_dcb.design import Design, design_from_text, read_design
from pytest_dcb.extract_component import Component
from tests.components.conftest import CARD

SECRET = "outside-the-design"


@pytest.fixture
def folder(tmp_path):
    """A design's folder, in a project whose every file holds the secret or would leave a trace if it were run."""
    script = f"require('fs').writeFileSync({json.dumps(str(tmp_path / 'ran'))}, ''); module.exports = {{a: '{SECRET}'}}"
    files = {
        "secret.js": script,
        "tailwind.config.js": script,
        "postcss.config.js": script,
        "node_modules/private/index.js": script,
        "design/plugin.js": script,
        "design/.env.js": script,
        "secret.json": json.dumps(SECRET),
        "secret.css": f".a {{ content: '{SECRET}' }}",
        "secret.svg": f"<svg>{SECRET}</svg>",
        "tsconfig.json": json.dumps({"compilerOptions": {"baseUrl": ".", "paths": {"*": ["secret.js"]}}}),
        "package.json": json.dumps({"imports": {"#secret": "./secret.js"}, "browser": {"react": "./secret.js"}}),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "design/link.js").symlink_to(tmp_path / "secret.js")
    (tmp_path / "design/up").symlink_to(tmp_path)
    yield tmp_path / "design"
    assert not (tmp_path / "ran").exists()


def design_in(folder, code="", css=""):
    (folder / "own.css").write_text(css.replace("ROOT", str(folder.parent)))
    (folder / "App.tsx").write_text(f"import './own.css';\n{code.replace('ROOT', str(folder.parent))}\n{CARD}")
    return read_design(folder / "App.tsx")


@pytest.mark.parametrize(
    "paths",
    [
        "../secret.js ../secret ../secret.json ../secret.svg ROOT/secret.js @/../secret.js ./link.js ./up/secret.js ./.env.js",
        "file://ROOT/secret.js private #secret node:fs fs esbuild react/../../package.json",
    ],
    ids=["files", "packages"],
)
@pytest.mark.parametrize("way", ["import '{}'", "import('{}')", "require('{}')"])
def test_an_import_from_outside_is_refused_by_name(build, folder, paths, way):
    with pytest.raises(UnsupportedComponentError) as raised:
        build(design_in(folder, ";".join(map(way.format, paths.split()))))
    named = str(raised.value).removeprefix("the component imports ").partition(", which")[0].split(", ")
    assert set(named) == {path.replace("ROOT", str(folder.parent))[:100] for path in paths.split()}


@pytest.mark.parametrize(
    "css",
    [
        "@import '../secret.css';",
        "@import url(ROOT/secret.css);",
        "@import './up/secret.css';",
        "@config './plugin.js';",
        "@\\63onfig 'ROOT/secret.js';",
        "@media screen { @config '../tailwind.config.js'; }",
        "@plugin './plugin.js';",
        "@source '../secret.css';",
        "@reference '../secret.css';",
    ],
)
def test_css_that_names_a_file_outside_or_a_script_is_refused(build, folder, css):
    with pytest.raises(UnsupportedComponentError, match=r"secret\.css|@(config|plugin|source|reference) in its CSS"):
        build(design_in(folder, css=css))


@pytest.mark.parametrize(
    "code",
    [
        "import(`../no${window.a}.json`)",
        "import(`./" + "../" * 12 + "ROOT/sec${window.a}.json`).catch(() => {})",
        "require('.' + './no' + window.a + '.json')",
        "try { require(`../no${window.a}.json`) } catch {}",
        "try { await import(`../no${window.a}.json`) } catch {}",
    ],
)
def test_a_glob_import_is_refused_whether_or_not_it_would_match(build, folder, code):
    with pytest.raises(UnsupportedComponentError, match="the name of an import is computed"):
        build(design_in(folder, code))


def test_the_projects_configuration_is_not_read_and_the_designs_code_is_not_run(build, folder):
    css = ".a { background: url(../secret.svg), url(ROOT/secret.svg) }\n/*# sourceMappingURL=ROOT/secret.json */"
    code = "import {useId} from 'react'; useId; process.exit(1); for (;;) {} const a = 'bg-[url(ROOT/secret.svg)]'"
    # Neither is a rule to esbuild, which leaves them as they are.
    css += """.b { --c: { @config "./design/own.css" }; @import "ROOT/secret.css"; }"""
    # The design's own copies are only data.
    (folder / "package.json").write_text(json.dumps({"browser": {"./own.css": str(folder.parent / "secret.css")}}))
    (folder / "tsconfig.json").write_text(json.dumps({"extends": str(folder.parent / "tsconfig.json")}))
    code += "; import p from './package.json'; import t from './tsconfig.json'; console.log(p, t)"
    page = build(design_in(folder, code, css))
    assert "Fernhollow" in page
    assert "process.exit(1)" in page
    assert SECRET not in page


def test_a_bundle_with_a_file_that_the_resolver_never_saw_is_refused(build, folder, monkeypatch):
    monkeypatch.setattr(Resolver, "resolve", lambda *_: None)
    with pytest.raises(UnsupportedComponentError, match="names a file outside the design"):
        build(Design(Component(f"import {json.dumps(str(folder.parent / 'secret.json'))}\n{CARD}").text))


def test_a_components_name_cannot_place_a_file_outside_the_build(build, tmp_path):
    with pytest.raises(UnsupportedComponentError, match="names a file outside the design"):
        build(Design(Component(CARD, str(tmp_path / "App.tsx")).text))
    assert not list(tmp_path.iterdir())


def test_one_designs_classes_never_style_the_next(build):
    assert ".bg-lime-700" in build(design_from_text(CARD.replace("p-8", "bg-lime-700")))
    assert ".bg-lime-700" not in build(design_from_text(CARD.replace("p-8", "p-7")))
