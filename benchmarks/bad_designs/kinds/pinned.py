"""A banner that stays on the screen and cannot be closed: over a third of it, or four fifths."""

SCRIPT = r"""
const height = SEVERE ? 80 : 35;
document.body.insertAdjacentHTML("afterend", `<div style="height: ${height + 20}vh"></div>
  <div style="position: fixed; inset: auto 0 0; z-index: 99; box-sizing: border-box; height: ${height}vh; padding: 32px;
  background: #1e293b; color: white; font: 18px sans-serif">We use cookies to improve your visit.</div>`);
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
