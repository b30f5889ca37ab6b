"""Real Vite and Next projects that show one screen at /plans/budget, and their tools from npm."""

import json
import os
import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import psutil
from filelock import FileLock

from pytest_dcb.store import key_of

ROUTE = "/plans/budget"
REACT = ["react@19.3.1", "react-dom@19.3.1"]
PACKAGES = {
    "vite": ["vite@8.4.6", "@vitejs/plugin-react@6.4.0", "react-router-dom@7.18.8", *REACT],
    "next": ["next@16.5.3", *REACT],
}
ENVIRONMENT = {**os.environ, "NEXT_TELEMETRY_DISABLED": "1"}

VITE_MAIN = """import { lazy, Suspense } from 'react'; import { createRoot } from 'react-dom/client';
import { BrowserRouter, Route, Routes } from 'react-router-dom';
const Screen = lazy(() => import('./Screen'));
createRoot(document.getElementById('root')).render(<BrowserRouter><Suspense fallback="Loading"><Routes>
  <Route path="*" element={<h1>Home</h1>} /><Route path="ROUTE" element={<Screen />} />
</Routes></Suspense></BrowserRouter>);"""
# It shows nothing until its scripts have run.
SCREEN = """'use client'; import { useEffect, useState } from 'react'; import './screen.css';
export default function Screen() {
  const [html, setHtml] = useState(''); useEffect(() => setHtml(BODY), []);
  return <div dangerouslySetInnerHTML={{ __html: html }} />;
}"""


def installed(tool, cache):
    """A folder with the tool's node_modules, installed once. A project inside it finds them."""
    folder = cache / f"{tool}-{key_of(PACKAGES[tool])[:8]}"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not (folder / "installed").exists():
            (folder / "package.json").write_text("{}")
            options = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock", "--prefer-offline"]
            subprocess.run([shutil.which("npm"), "install", *options, *PACKAGES[tool]], cwd=folder, check=True)
            (folder / "installed").touch()
    return folder


def _write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


def _screen(page):
    """The component and the style sheet that show a plain page."""
    style = re.compile(r"<style>(.*?)</style>", re.DOTALL)
    return SCREEN.replace("BODY", json.dumps(style.sub("", page))), "".join(style.findall(page))


def vite_project(folder, page, route=ROUTE):
    component, css = _screen(page)
    files = {
        "package.json": '{"type": "module", "devDependencies": {"vite": "*"}}',
        "vite.config.js": "import react from '@vitejs/plugin-react'; export default { plugins: [react()], cacheDir: '.vite' }",
        "index.html": '<!doctype html><html><head><script defer src="/_vercel/insights/script.js"></script></head>'
        '<body><div id="root"></div><script type="module" src="/src/main.jsx"></script></body></html>',
    }
    return _write(
        folder,
        {
            **files,
            "src/main.jsx": VITE_MAIN.replace("ROUTE", route),
            "src/Screen.jsx": component,
            "src/screen.css": css,
        },
    )


def next_project(folder, page):
    component, css = _screen(page)
    files = {
        "package.json": "{}",
        "next.config.js": f"module.exports = {{ output: 'export', turbopack: {{ root: {json.dumps(str(folder.parent))} }} }}",
        "app/layout.jsx": "export default function Layout({ children }) { return <html><body>{children}</body></html> }",
        "app/page.jsx": "export default function Home() { return <h1>Home</h1> }",
    }
    return _write(folder, {**files, f"app{ROUTE}/page.jsx": component, f"app{ROUTE}/screen.css": css})


def build(tool, folder, *options):
    command = [folder.parent / "node_modules/.bin" / tool, "build", *options]
    subprocess.run(command, cwd=folder, env=ENVIRONMENT, check=True)


@contextmanager
def dev_server(tool, folder):
    """Yields its address."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    host = ["--strictPort", "--host"] if tool == "vite" else ["--hostname"]
    command = [folder.parent / "node_modules/.bin" / tool, "dev", "--port", str(port), *host, "127.0.0.1"]
    with psutil.Popen(command, cwd=folder, env=ENVIRONMENT, stdin=subprocess.PIPE) as process:
        try:
            while True:
                assert process.poll() is None, f"{tool} ended"
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            for own in [*process.children(recursive=True), process]:
                own.kill()
