"""The largest section twice, or the whole page three times, with its charts emptied."""

SCRIPT = r"""
const length = (element) => element.innerText.length;
const sections = all("section, aside, table, form, div").filter((element) => length(element) < 0.7 * length(document.body));
const part = SEVERE ? document.body : sections.sort((a, b) => length(b) - length(a))[0];
if (SEVERE) for (const chart of all("svg")) if (chart.clientWidth > 200) chart.replaceChildren();
for (let n = 0; n < (SEVERE ? 2 : 1); n++) document.documentElement.append(part.cloneNode(true));
for (const root of [document.documentElement, document.body]) root.style.overflow = "visible";
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
