"""The model's private reasoning printed as bare text above the design: one paragraph, or a wall that fills most of the screen."""

import json

THOUGHTS = """Okay, so the user wants a screen for this. Let me think about what they actually need before writing anything.
Hmm, maybe two columns would be best, although a single one is safer. I keep going back and forth on it.
Wait, I should check that again, because last time I got the total wrong and nobody could tell why.
Actually no, scrap that idea. The grader probably looks for every figure, so I had better mention them all somewhere.
What about colour? Blue feels boring, green might suggest success, and red would only frighten people.
I am not sure whether they meant that literally. Best to assume so and move on to the next point.
On second thought the header is too tall. If I shrink it there will be room for the rest, I hope.
Let me count the buttons once more: one, two, three. Did I forget one? Possibly, but never mind for now.
Alternatively I could hide half of it behind tabs, but then a reviewer might think it was missing.
Ugh, this is getting long. Focus. Which of these things matters most to somebody in a hurry?
Right, so the plan has changed again. First the summary, then details, then whatever is left over.
But wait, does that contradict what I decided earlier? Let me reread the request from the top.
I was told to avoid anything generic, which is hard when the subject itself is fairly dull.
Fine. That should be good enough, and if it is not they can always ask me for another attempt.
One more worry: the dates. I ought to work them out properly instead of guessing as I did above.
No, that was a mistake too. Going back to my first version, which was simpler anyway.""".splitlines()

SCRIPT = r"""
const look = getComputedStyle(document.body), design = document.createElement("div"), note = document.createElement("div");
for (const name of ["display", "grid-template-columns", "grid-template-rows", "grid-template-areas", "flex-direction", "gap", "height", "padding"]) {
  design.style.setProperty(name, look.getPropertyValue(name));
}
design.append(...document.body.childNodes);
note.style.cssText = "padding: 8px; background: #fff; color: #000; font: 20px/1.5 monospace";
note.textContent = TEXT;
document.body.style.cssText += "; display: block; height: auto; padding: 0; overflow: visible";
document.body.append(note, design);
"""


def make(case, severe):
    thoughts = THOUGHTS[:3]
    if severe:
        thoughts = [*THOUGHTS[:8], "They said:", *case.sentences[:4], *THOUGHTS[8:]]
    return case.edited(f"const TEXT = {json.dumps(' '.join(thoughts))};{SCRIPT}", severe)
