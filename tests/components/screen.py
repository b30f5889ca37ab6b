"""One screen of the built-in brief `litigation-budget`, written twice: as a component, and as HTML with its own CSS."""

BRIEF = "litigation-budget"
TOTALS = [("Budget", "$480,000"), ("Total spent", "$312,000"), ("Remaining", "$168,000")]
ROWS = [
    ["Discovery", "$168,500", "$150,000"],
    ["Depositions", "$92,300", "$180,000"],
    ["Experts", "$51,200", "$150,000"],
]
LINKS = ["Overview", "Invoices", "Settings"]

COMPONENT = f"""const totals: string[][] = {[list(total) for total in TOTALS]}, rows = {ROWS}, links = {LINKS};
export default function Budget() {{
  return <div className="flex min-h-screen bg-slate-50 text-slate-900">
    <nav className="w-56 bg-slate-900 p-5 text-white">{{links.map(a => <a key={{a}} href="#" className="block py-2">{{a}}</a>)}}</nav>
    <main className="grid flex-1 content-start gap-4 p-6">
      <header className="flex justify-between"><h1 className="text-2xl font-bold">Norwick v. Pellam</h1>
        <button className="rounded bg-indigo-600 px-3 py-2 text-white">Export report</button></header>
      <div className="grid grid-cols-3 gap-4">{{totals.map(([name, sum]) => <div key={{name}} className="rounded-xl border bg-white p-4">
        <p>{{name}}</p><p className="text-2xl font-bold">{{sum}}</p></div>)}}</div>
      <p className="rounded-xl bg-red-100 p-4 text-red-800">Discovery is over by $18,500</p>
      <table className="bg-white"><tbody>{{rows.map(row => <tr key={{row[0]}}>{{row.map(a => <td key={{a}} className="border-b p-4">{{a}}</td>)}}</tr>)}}</tbody></table>
    </main></div>;
}}"""

HTML = f"""<!doctype html><style>*{{box-sizing:border-box;margin:0}}body{{font:16px/1.5 ui-sans-serif,system-ui,sans-serif}}
.shell{{display:flex;min-height:100vh;background:#f8fafc;color:#0f172a}}nav{{width:224px;padding:20px;background:#0f172a}}
a{{display:block;padding:8px 0;color:#fff;text-decoration:none}}main{{display:grid;flex:1;align-content:start;gap:16px;padding:24px}}
header{{display:flex;justify-content:space-between}}h1,.sum{{font-size:24px;line-height:32px;font-weight:700}}
button{{font:inherit;border:0;border-radius:4px;padding:8px 12px;background:#4f46e5;color:#fff}}
.totals{{display:grid;grid-template-columns:repeat(3,1fr);gap:16px}}.totals div{{border:1px solid #e5e7eb;border-radius:12px;background:#fff;padding:16px}}
.over{{border-radius:12px;background:#fee2e2;padding:16px;color:#991b1b}}table{{border-collapse:collapse;background:#fff}}
td{{border-bottom:1px solid #e5e7eb;padding:16px}}</style>
<div class=shell><nav>{"".join(f"<a href=#>{link}</a>" for link in LINKS)}</nav>
<main><header><h1>Norwick v. Pellam</h1><button>Export report</button></header>
<div class=totals>{"".join(f"<div><p>{name}</p><p class=sum>{total}</p></div>" for name, total in TOTALS)}</div>
<p class=over>Discovery is over by $18,500</p>
<table>{"".join("<tr><td>" + "<td>".join(row) for row in ROWS)}</table></main></div>"""
