"""The packages that a component may import. Each goes into the page whole, so that no build has to parse it.

What esbuild bundles in its place is a stub, which takes the package's exports from the page.
"""

from collections.abc import Collection
from pathlib import Path

_ALWAYS_LOADED = ("react", "react/jsx-runtime", "react-dom", "react-dom/client", "clsx")
"""The others need these, and each of these needs only those before it."""

ICONS = "lucide-react"
LIBRARIES = (*_ALWAYS_LOADED, ICONS, "recharts", "framer-motion", "tailwind-merge", "class-variance-authority")

_LOAD = """dcbLibraries["{name}"] = {{ exports: {{}} }};
((module, require) => {{{code}}})(dcbLibraries["{name}"], (name) => dcbLibraries[name].exports);
"""


def write_stubs(folder: Path, icons: list[str]) -> None:
    """The icons are exported by name, so that one which does not exist is a compile error."""
    for name in LIBRARIES:
        target = f"export const {{ {', '.join(icons)} }}" if name == ICONS else "module.exports"
        path = folder / f"{name}.js"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'{target} = dcbLibraries["{name}"].exports;', "utf-8")


def libraries_script(tools: Path, imported: Collection[str]) -> str:
    """What a page runs before its bundle."""
    names = [name for name in LIBRARIES if name in _ALWAYS_LOADED or name in imported]
    loads = (_LOAD.format(name=name, code=(tools / f"libraries/{name}.js").read_text("utf-8")) for name in names)
    return "globalThis.dcbLibraries = {};\n" + "".join(loads)
