"""Components through real esbuild, Tailwind and Chromium, by each way that a design comes in."""

import json

import pytest

from pytest_dcb.design import ORIGIN
from pytest_dcb.projects import design_from_files
from pytest_dcb.run import load_run
from tests.components.conftest import CARD
from tests.generation.conftest import plan, run  # noqa: F401
from tests.llm.conftest import server  # noqa: F401
from tests.llm.streams import Answer

AS_CHAT_TOOLS_WRITE = """"use client"
import { Download } from "lucide-react"
import { motion } from "motion/react"
import { Bar, BarChart, LabelList, ResponsiveContainer } from "recharts"
import { twMerge } from "tailwind-merge"
import { cva } from "class-variance-authority"
const Map = cva("p-2"), Symbol = Map()
type Fee = { v: number }
export default function Fees() {
  const [fees, setFees] = useState<Fee[]>([])
  React.useEffect(() => setFees([{ v: 85 }]), [])
  return <main className={twMerge(Symbol, "p-8 before:content-['</style>']")} title="<!-- <script> </script>">
    <h1>Fernhollow</h1>
    <motion.div initial={{ opacity: 0 }} animate={{ opacity: 1 }} transition={{ delay: 0.4 }}>
      <button className="flex bg-primary p-2 text-white"><Download />Export</button>
    </motion.div>
    <div className="h-72"><ResponsiveContainer><BarChart data={fees} margin={{ top: 30 }}>
      <Bar dataKey="v"><LabelList dataKey="v" position="top" formatter={(v: number) => `$${v}`} /></Bar>
    </BarChart></ResponsiveContainer></div>
  </main>
}"""
FILES = {
    "app/page.tsx": "import './a.css'; import s from './b.module.css'; import { Fee } from '@/ui/fee'; import logo from '../logo.svg'\n"
    "export default () => <main className='p-8'><img src={logo} /><h1>Fernhollow</h1><Fee /><button className={`go ${s.on}`}>Export</button></main>",
    "app/a.css": "@import 'tailwindcss'; @tailwind base; @layer components { .go { @apply hidden py-0.5 md:w-1/2 hover:bg-[#123] } }",
    "app/b.module.css": ".on { display: block }",
    "ui/fee/index.jsx": "import d from '../../d.json'; export const Fee = () => <p>Consultation ${d.fee}</p>",
    "d.json": '{"fee": 85}',
    "logo.svg": "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>",
}
WITH_ITS_MAIN = {
    "src/App.tsx": "export const Fee = createContext(null)\n"
    + CARD.replace("$85", "{useContext(Fee).amount}").replace("<button>", "<button hidden>"),
    "src/main.tsx": "import './index.css'; import App, { Fee } from './App'; import { createRoot } from 'react-dom/client'\n"
    "createRoot(document.getElementById('root')!).render(<Fee value={{ amount: '$85' }}><App /></Fee>)",
    "src/index.css": "main button[hidden] { display: block !important }",
}
ASYNC_IN_TAILWIND_4 = CARD.replace("function", "async function").replace(
    "<p>", '<p className="h-0 min-h-18 overflow-hidden bg-linear-to-r from-blue-700 to-blue-900 text-white">'
)


def met(result):
    return result.status, result.reason, {id: bool(verdict) for id, verdict in result.verdicts.items()}


@pytest.mark.parametrize(
    "design", [AS_CHAT_TOOLS_WRITE, FILES, WITH_ITS_MAIN, ASYNC_IN_TAILWIND_4], ids=["reply", "files", "main", "async"]
)
def test_a_component_is_scored(evaluator, design):
    assert met(evaluator.score(design, "t0a")) == ("ok", "", {"C01": True, "C02": True})


def test_the_designs_css_goes_through_tailwind(build):
    more = {
        "app/b.module.css": "@import 'my%20c.css'; @import '/d.css'; @import url(https://fonts.example/a.css);"
        ".on { composes: e from './e.module.css'; background: url(a.png), url('/b c.png'), url(data:image/png,A) }",
        "app/my c.css": ".c::after { content: 'url(text) me@source.example'; fill: url(#id) }",
        "app/e.module.css": ".e { order: 71 }",
        "d.css": ".d { order: 72 }",
    }
    page = build(design_from_files(FILES | more))
    for declaration in (
        *("padding-top: 0.125rem", "width: 50%", "rgb(17 34 51", "order: 71", "order: 72"),
        *(f"url({ORIGIN}/app/a.png)", rf"url({ORIGIN}/b\ c.png)", "url(data:image/png,A)", "url(#id)"),
        *('"url(text) me@source.example"', '<style>@import "https://fonts.example/a.css"', '"/logo.svg"'),
    ):
        assert declaration in page
    assert page.count("-moz-tab-size") == 1


@pytest.mark.parametrize(
    ("design", "status", "words"),
    [
        (CARD.replace("</h1>", "</h2>"), "broken", "does not compile: App.tsx:2:"),
        (f"import {{ Nonesuch }} from 'lucide-react'\nNonesuch\n{CARD}", "broken", 'for import "Nonesuch"'),
        (CARD.replace("$85", "{fee.amount}"), "broken", "It threw ReferenceError: fee is not defined"),
        ({"App.jsx": "export const A = () => <p>Hi</p>"}, "broken", 'for import "default"'),
        (
            f"import {{ Button }} from '@/components/ui/button'\nButton\n{CARD}",
            "error",
            "imports @/components/ui/button,",
        ),
        (f"import Link from 'next/link'\nLink\n{CARD}", "error", "imports next/link, which is not provided"),
        (
            {"App.tsx": f"import './a.css'\n{CARD}", "a.css": "p { @apply bg-brand }"},
            "error",
            "cannot be built here: The `bg-brand` class does not exist",
        ),
        ({"App.tsx": CARD, "tailwind.config.js": ""}, "error", "comes with tailwind.config.js"),
        ({"src/App.js": CARD}, "error", "Name it src/App.jsx"),
        ({"App.tsx": CARD, "package.json": "{}"}, "error", "the project is not built"),
        ({"app/page.tsx": CARD, "app/layout.tsx": ""}, "error", "comes with app/layout.tsx"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_only_the_models_own_fault_is_broken(evaluator, design, status, words):
    result = evaluator.score(design, "t0a")
    assert result.status == status
    assert words in result.reason


def test_a_change_to_an_imported_file_is_seen(evaluator, tmp_path):
    (tmp_path / "App.tsx").write_text("import { fee } from './fee'\n" + CARD.replace("$85", "{fee}"), "utf-16")
    assert evaluator.score(tmp_path, "t0a").status == "error"
    for fee, is_right in (("$85", True), ("$58", False)):
        (tmp_path / "fee.ts").write_text(f"export const fee = '{fee}'")
        assert bool(evaluator.score(tmp_path, "t0a").verdicts["C01"]) is is_right


def test_a_folder_is_scored_and_its_saved_run_can_be_evaluated_again(project, tooled_store, build):
    project.suite().store = tooled_store.root
    project.write("out/t0a.tsx", "import { fee } from './lib/fee'\n" + CARD.replace("$85", "{fee}"))
    project.write("out/lib/fee.ts", "export const fee = '$85'")
    project.write("out/t0b/App.jsx", CARD)
    assert "4 passed" in project.run("--dcb-model=dir:out", "--dcb-save=run.dcb", "-k", "C01 or C02").text
    compared = project.command("compare", "out/t0a.tsx", "out/t0b/App.jsx", "--json", f"--store={project.store}")
    assert json.loads(compared.stdout)["similarity"][0][1] > 0.99
    (project.path / "out").rename(project.path / "gone")
    saved = load_run(project.path / "run.dcb")
    kept = [saved.kept_design(result.digest) for result in saved.designs]
    assert [list(design.assets) for design in kept] == [["lib/fee.ts"], []]
    assert all("$85" in build(design) for design in kept)


def test_an_agent_may_write_a_component_or_print_one(run, project, tooled_store):  # noqa: F811
    for name, text in FILES.items():
        project.write(f"made/{name}", text)
    project.write("reply.md", f"Here it is:\n```tsx\n{CARD}\n```")
    for command in ('cmd:cp -r made/. "$DCB_OUT"', "cmd:cat reply.md"):
        [result] = run(command, store=tooled_store.root).designs
        assert met(result) == ("ok", "", {"C01": True, "C02": True})


def test_a_paid_component_outlives_a_missing_node_and_is_repaired(run, server, tooled_store, monkeypatch):  # noqa: F811
    imports = f"```tsx\nimport Link from 'next/link'\n{CARD.replace('<p>', '<p><Link />')}\n```"
    server.says(Answer(text=imports), Answer(CARD.replace("</h1>", "</h3>")), Answer(text=f"Mended:\n{CARD}"))
    with monkeypatch.context() as patch:
        patch.setattr("pytest_dcb.components.programs.shutil", type("NoNode", (), {"which": lambda name: None}))
        stopped = run("openai:m", store=tooled_store.root)
    assert "Install Node.js" in stopped.designs[0].reason
    [result] = run("openai:m", store=tooled_store.root).designs
    assert (result.status, result.path[-4:]) == ("ok", ".tsx")
    _, second, third = (json.dumps(request.body) for request in server.requests)
    assert "It imports next/link" in second
    assert "It does not compile" in third
