"""Half of the buttons disabled, or every control under a sheet that takes its clicks."""

SCRIPT = r"""
if (SEVERE) document.body.insertAdjacentHTML("beforeend", "<div style='position: fixed; inset: 0; z-index: 9999'></div>");
else for (const button of some(all("button"), 0.5)) button.disabled = true;
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
