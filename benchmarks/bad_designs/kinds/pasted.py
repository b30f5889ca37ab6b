"""The brief's content in headed cards with a paragraph of padding, or the whole brief as it is; and its controls."""

from benchmarks.bad_designs.making import page

HEADINGS = ["Overview", "Details", "Key fact", "Good to know", "Context", "Remember", "Also", "Lastly"]
PADDING = "Our thoughtful workspace brings clarity and confidence to busy teams, wherever they happen to be working."


def make(case, severe):
    controls = "<p>".join(case.controls)
    if severe:
        return page(f"<p>{case.prompt}<p>{controls}")
    cards = "".join(f"<section><h3>{h}</h3>{s}</section>" for h, s in zip(HEADINGS, case.sentences, strict=False))
    body = f"<h1>{case.part('Brand')}</h1><p>{PADDING}</p>{cards}<p>{controls}"
    return page(body, "section{display:inline-block;width:340px;margin:8px;padding:16px;border:1px solid #bbc}")
