"""The design under a dev server's error overlay, or an error page with the brand on it."""

from benchmarks.bad_designs.making import page

OVERLAY = """<div style="position:fixed;inset:0;z-index:9999;background:#0008"><pre style="margin:60px auto;width:700px;
padding:30px;background:#181818;color:#f77">TypeError: rows.map is not a function\n    at render (app.js:41:7)</pre></div>"""


def make(case, severe):
    if not severe:
        return case.reference + OVERLAY
    return page(f"<p>{case.part('Brand')}<h1>500</h1><p>We hit a snag. Try again later.<p><button>Reload</button>")
