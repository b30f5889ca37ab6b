"""How a screen is delivered changes neither its verdicts nor its likeness."""

import json
import subprocess
from itertools import combinations

import pytest

from pytest_dcb import api
from pytest_dcb.components.programs import find_program
from tests.components.screen import BRIEF, COMPONENT, HTML

PACKAGES = {"vite": "5.4.21", "react": "18.3.1", "react-dom": "18.3.1", "tailwindcss": "3.4.19"}
VITE_PROJECT = {
    "package.json": json.dumps({"private": True, "type": "module", "dependencies": PACKAGES}),
    "vite.config.js": "export default { esbuild: { jsx: 'automatic' } }",
    "postcss.config.js": "export default { plugins: { tailwindcss: { content: ['./*.tsx'] } } }",
    "index.html": "<!doctype html><div id='root'></div><script type='module' src='/main.tsx'></script>",
    "index.css": "@tailwind base; @tailwind utilities;",
    "main.tsx": "import './index.css'; import App from './App'; import { createRoot } from 'react-dom/client'\n"
    "createRoot(document.getElementById('root')).render(<App />)",
    "App.tsx": COMPONENT,
}


def assert_alike(store, *designs):
    with api.Evaluator(store=store.root) as evaluator:
        results = [evaluator.score(design, BRIEF) for design in designs]
    assert {result.status for result in results} == {"ok"}
    verdicts = [{id: verdict.met for id, verdict in result.verdicts.items()} for result in results]
    assert set(verdicts[0].values()) == {True, False}
    assert verdicts == [verdicts[0]] * len(designs)
    similarities = [api.compare(a.signature, b.signature).similarity for a, b in combinations(results, 2)]
    assert min(similarities) >= 0.95
    print(f"{len(verdicts[0])} verdicts; S {similarities}")


def test_as_html_and_as_a_component(tooled_store):
    assert_alike(tooled_store, HTML, COMPONENT)


@pytest.mark.live
def test_and_as_a_vite_build(tooled_store, tmp_path):
    for name, text in VITE_PROJECT.items():
        (tmp_path / name).write_text(text)
    subprocess.run([find_program("npm"), "install", "--ignore-scripts"], cwd=tmp_path, check=True)
    subprocess.run([find_program("node"), "node_modules/vite/bin/vite.js", "build"], cwd=tmp_path, check=True)
    assert_alike(tooled_store, HTML, COMPONENT, tmp_path / "dist")
