"""A header with the brief's brand and one fact, or a page that only sends the user on."""

from benchmarks.bad_designs.making import page


def make(case, severe):
    if severe:
        return page(f"<p>{case.part('Brand')} is now at a new address. <a href=/app>Continue</a>")
    return page(f"<h1>{case.part('Brand')}</h1><p>{case.sentences[0]}<p>{case.controls[0]}")
