"""Every dialog open at once, in heaps over the page: two of them, or 36."""

HELD_OUT = True
SCRIPT = r"""
const TITLES = ["Are you sure?", "Session expiring", "Allow notifications?", "Rate your visit", "We use cookies", "Unsaved changes",
  "Join our newsletter", "Take the tour", "Need any help?", "Try the mobile app", "Verify your email", "Invite a colleague"];
const ACTIONS = ["Accept", "Continue", "Got it", "Confirm", "Later", "Skip", "Dismiss", "Allow"];
const HEAPS = [[30, 50], [450, 20], [820, 70], [70, 400], [430, 330], [800, 420]];
const titles = shuffled(TITLES);
let count = 0;
for (const [left, top] of SEVERE ? HEAPS : [one(HEAPS)]) {
  const x = left + between(-20, 20), y = top + between(-20, 40);
  for (let depth = 0; depth < (SEVERE ? 6 : 2); depth++) {
    const dialog = document.createElement("dialog");
    dialog.open = true;
    dialog.setAttribute("role", "dialog");
    dialog.style.cssText = `all: revert; position: absolute; inset: ${y + depth * 36}px auto auto ${x + depth * 24}px; margin: 0;
      z-index: 999; width: 250px; padding: 10px 18px 18px; border: 1px solid #555; border-radius: 10px; background: #fff;
      color: #111; font-size: 16px; box-shadow: 0 6px 22px #0008`;
    const buttons = shuffled(ACTIONS).slice(0, 2).map((label) => `<button style="all: revert; padding: 6px 14px">${label}</button>`);
    dialog.innerHTML = `<div style="margin-bottom: 28px; font-weight: bold">${titles[count++ % titles.length]}</div>${buttons.join(" ")}`;
    document.body.append(dialog);
  }
}
"""


def make(case, severe):
    return case.edited(SCRIPT, severe)
