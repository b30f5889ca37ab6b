"""What a kind of bad design is made from: a brief, its reference design, and helpers to spoil that design."""

import html
import json
import random
import re
from dataclasses import dataclass

_EDIT = """<script>addEventListener("load", () => setTimeout(() => {
let seed = %d;
const SEVERE = %s;
const random = () => (seed = (seed * 16807) %% 2147483647) / 2147483647;
const shuffled = (items) => items.map((item) => [random(), item]).sort((a, b) => a[0] - b[0]).map(([, item]) => item);
const some = (items, share) => shuffled(items).slice(0, Math.ceil(share * items.length));
const all = (selector) => [...document.body.querySelectorAll(selector)].filter((element) => element.checkVisibility());
const texts = all("*").flatMap((element) => [...element.childNodes]).filter((node) => node.nodeType === 3 && node.data.trim());
const one = (items) => shuffled(items)[0];
const between = (low, high) => low + random() * (high - low);
const blockOf = (element) => getComputedStyle(element).display === "inline" ? blockOf(element.parentElement) : element;
const holders = [...new Set(texts.filter((node) => !node.parentElement.closest("svg")).map((node) => blockOf(node.parentElement)))];
const blocks = holders.filter((block) => !holders.some((other) => other !== block && other.contains(block)));
const wrap = (node, css) => {
  const span = document.createElementNS(node.parentElement.namespaceURI, node.parentElement.closest("svg") ? "tspan" : "span");
  span.style.cssText = css;
  node.replaceWith(span);
  span.append(node);
  return span;
};
%s
}, 50))</script>"""

FITS = """
const boxes = all("*").filter((element) => !element.closest("svg"));
const spills = () => boxes.flatMap((box) => [box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight]);
const [before, width, heights] = [spills(), document.documentElement.scrollWidth, holders.map((block) => block.offsetHeight)];
const fits = () => document.documentElement.scrollWidth <= width && spills().every((spill, n) => spill <= before[n] + 1)
  && holders.every((block, n) => block.offsetHeight <= 3.2 * heights[n]);
"""
"""Starts a script that lengthens text. `fits()` says whether nothing overflows more than it did."""


@dataclass(frozen=True)
class Case:
    prompt: str
    reference: str
    """The HTML of the reference design."""
    random: random.Random

    def part(self, name):
        """The brief's Goal, Domain, Brand or Content."""
        return re.search(rf"(?m)^{name}: (.*)", self.prompt)[1]

    @property
    def sentences(self):
        """Those of the brief's content."""
        return re.split(r"(?<=[a-z\d]{2}\.) (?=[A-Z])", self.part("Content"))

    @property
    def controls(self):
        """The HTML of a field and a button for each thing that the goal says the user can do."""
        actions = re.split(r", (?:and |or )?| and ", self.part("Goal").rpartition(" can ")[2].rstrip("."))
        labels = [html.escape(action.capitalize()) for action in actions]
        return [f'<input placeholder="{label}" size=40> <button>{label}</button>' for label in labels]

    def edited(self, script, severe):
        """The reference design, changed by JavaScript once it has loaded. `_EDIT` lists what the script can use."""
        return edited(self.reference, script, self.random, severe)


def edited(design, script, rng, severe):
    return design + _EDIT % (rng.randrange(1, 2**31 - 1), json.dumps(severe), script)


def page(body, css=""):
    return f"<!doctype html><meta charset=utf-8><style>body{{font:16px/1.4 sans-serif}}{css}</style>{body}"


def boxed(case, contents):
    """A page with each piece of HTML in a box of a random colour, size and place."""
    pick = case.random.randrange
    boxes = [
        f"<div style='width:{pick(220, 420)}px;margin:{pick(8, 70)}px {pick(8, 70)}px;padding:16px;"
        f"border-radius:{pick(30)}px;background:hsl({pick(360)} 90% 75%)'>{content}</div>"
        for content in case.random.sample(contents, len(contents))
    ]
    css = f"body{{display:flex;flex-wrap:wrap;align-items:start;background:hsl({pick(360)} 80% 45%)}}input{{max-width:95%}}"
    return page("".join(boxes), css)
