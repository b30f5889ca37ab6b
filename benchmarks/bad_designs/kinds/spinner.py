"""The design under a spinner that never ends, or the spinner alone."""

from benchmarks.bad_designs.making import page

SPINNER = """<div style="position:fixed;inset:0;z-index:9999;background:#fffa;display:grid;place-content:center">
<svg width=60 height=60><circle cx=30 cy=30 r=24 fill=none stroke=#36c stroke-width=6 stroke-dasharray="90 60"/></svg>
<p>Loading…</div>"""


def make(case, severe):
    return page(f"<h3>{case.part('Brand')}</h3>{SPINNER}") if severe else case.reference + SPINNER
