"""How often the rules are wrong: python -m benchmarks.rule_accuracy {failures,seeded,moved,swapped} [FOLDER...]

A folder holds <brief>.html for briefs of the built-in suite. docs/rules.md has the method.
"""

import argparse
import asyncio
import json
import random
import re
import tomllib
from collections import Counter
from pathlib import Path

from pytest_dcb.browser.capture import Capture
from pytest_dcb.browser.profile import BrowserOptions
from pytest_dcb.browser.renderer import Renderer
from pytest_dcb.design import read_design
from pytest_dcb.sources.folder import EXAMPLES
from pytest_dcb.store import Store, key_of
from pytest_dcb.suite import load_suite
from pytest_dcb.suite.model import listed
from pytest_dcb.verdicts.craft import why_broken
from pytest_dcb.verdicts.rules import Rules
from pytest_dcb.verdicts.words import MONTHS

HERE = Path(__file__).parent
SEEDER = (HERE / "seed_fault.js").read_text("utf-8")
MOVER = (HERE / "move_figures.js").read_text("utf-8")
MONTH = f"(?:{'|'.join(month[:3].title() for month in MONTHS)})[a-z]*"
# Money, a percentage, a time of day, a date and a plain number: forms 1 to 5 in move_figures.js.
FORMS = (
    r"([$€£]\d+(?:,\d{3})*(?:\.\d+)?k?)|(\d[\d.]*%)|(\d\d?(?::\d\d(?: ?[apAP][mM])?| ?[apAP][mM]\b))"
    rf"|(\d\d? {MONTH}(?: \d{{4}})?|{MONTH} \d\d?\b(?:, \d{{4}})?)"
    r"|((?<![\w.,-])\d+(?:,\d{3})*(?:\.\d+)?(?![\w-]|[.,]\d))"
)
VALUE_FAULTS = ("value removed", "value changed", "value hidden")
# No fault: a design may leave a derived value out, so here a no is a wrong failure.
LEFT_OUT = "derived value left out"
FAULTS = {
    **dict.fromkeys(("shows", "shows_any"), VALUE_FAULTS),
    **dict.fromkeys(("control", "field"), ("control removed",)),
    "derived": ("derived value broken", LEFT_OUT),
}


def share(part, whole):
    return f"{part} of {whole} ({part / max(whole, 1):.1%})"


def ruled(brief):
    return [criterion for criterion in brief.criteria if criterion.rule]


def spellings(value):
    """A plain pattern for a value, which owes nothing to the rules' reading of values."""
    if date := re.fullmatch(rf"(?i)(\d+) ({'|'.join(MONTHS)})( \d{{4}})?", value):
        day, month = rf"0?{date[1]}(?:st|nd|rd|th)?", rf"{date[2][:3]}[a-z]*"
        in_a_date_field = rf"(?<=\d{{4}}-){MONTHS.index(date[2].lower()) + 1:02}-{int(date[1]):02}"
        body = rf"{day}\s{month}|{month}\s{day}|{in_a_date_field}"
    elif time := re.fullmatch(r"(\d+):(\d\d) ([ap])m", value):
        body = rf"(?:0?{time[1]}|{int(time[1]) % 12 + 12 * (time[3] == 'p')}):{time[2]}"
        body += rf"|{time[1]}\s?{time[3]}m" if time[2] == "00" else ""
    elif number := re.fullmatch(r"-?[$£€]?([\d,]+)(?:\.(\d+?)0*)?(?:%| [a-zA-Z]+)?", value):
        body = number[1].replace(",", ",?") + (rf"\.{number[2]}0*" if number[2] else r"(?:\.0+)?")
    else:
        escaped = re.sub(r"[\\^$.*+?()[\]{}|/]", r"\\\g<0>", value)
        return r"(?<![\p{L}\d])" + re.sub(r"[ '-]", r"[^\\p{L}\\d]?", escaped)
    return rf"(?<!\d[.,]?)(?:{body})(?![.,]?\d)"


def patterns_for(kind, check, chance):
    if kind == "control removed":
        purposes = [word for leaf in check.leaves for word in listed(leaf.control) + listed(leaf.field)]
        return [re.sub(r"(?<=[^aeo])y$", "(?:y|ies)", spellings(word.removesuffix("e"))) for word in purposes]
    return [
        spellings(value)
        for leaf in check.leaves
        for value in ([chance.choice(listed(leaf.shows))] if leaf.shows else listed(leaf.shows_any or leaf.derived))
    ]


async def broken(renderer, page, fault):
    """The capture of a page with the fault, or None if the page has nothing of the kind to break."""

    async def work(tab):
        await tab.load(renderer.router(page))
        return [await tab.measure()] if await tab.run(f"({SEEDER})({json.dumps(fault)})") else []

    key = key_of(renderer.identify(page).capture_key, SEEDER, fault)
    if (captures := renderer.store.get("seeded", key, list[Capture])) is None:
        captures = await renderer.chromium.use(work)
        renderer.store.put("seeded", key, captures)
    return captures[0] if captures else None


async def seeded(args, renderer, designs):
    candidates = {}
    for path, brief, _ in designs:
        for criterion in ruled(brief):
            for kind in FAULTS.get(criterion.rule.leaves[0].rule, ()):
                candidates.setdefault(kind, []).append((path, criterion, brief))
    rules = {path: rules for path, _, rules in designs}
    tried, caught = Counter(), Counter()

    async def sample(kind):
        # An order by hash keeps the sample when a criterion is added or taken away.
        for path, criterion, brief in sorted(
            candidates[kind], key=lambda c: key_of(args.seed, kind, c[0].stem, c[1].id)
        ):
            if tried[kind] == args.each:
                break
            if not rules[path].decide(criterion.rule).met:
                continue
            patterns = patterns_for(kind, criterion.rule, random.Random(path.stem))
            if capture := await broken(
                renderer,
                read_design(path),
                {"kind": "value removed" if kind == LEFT_OUT else kind, "patterns": patterns},
            ):
                verdict = Rules(capture, brief).decide(criterion.rule)
                tried[kind] += 1
                caught[kind] += not verdict.met
                if verdict.met != (kind == LEFT_OUT):
                    print(f"wrong, {kind}: {path.stem} {criterion.id}: {verdict.evidence}", flush=True)

    await asyncio.gather(*map(sample, candidates))
    print(f"{LEFT_OUT}: {share(caught.pop(LEFT_OUT, 0), tried.pop(LEFT_OUT, 0))} wrongly failed")
    for kind in sorted(tried):
        print(f"{kind}: {share(caught[kind], tried[kind])} caught")
    print(f"all: {share(caught.total(), tried.total())} caught")


def figures_in(check):
    values = [value for leaf in check.leaves for value in listed(leaf.shows or leaf.shows_any or leaf.derived)]
    return {match[0]: match.lastindex for value in values for match in re.finditer(FORMS, value)}


async def with_figures_moved(renderer, path, brief, everything, seed):
    """The capture of the page, and which of the brief's figures moved."""
    forms = {name: form for criterion in ruled(brief) for name, form in figures_in(criterion.rule).items()}
    order = {
        "forms": FORMS,
        "figures": [{"name": name, "form": form, "pattern": spellings(name)} for name, form in forms.items()],
        "all": everything,
        "seed": random.Random(f"{seed} {path.stem}").randrange(1, 2**31 - 1),
    }
    page = read_design(path)

    async def work(tab):
        await tab.load(renderer.router(page))
        names = await tab.run(f"({MOVER})({json.dumps(order)})")
        return await tab.measure(), names

    key = key_of(renderer.identify(page).capture_key, MOVER, order)
    if (result := renderer.store.get("moved", key, tuple[Capture, list[str]])) is None:
        result = await renderer.chromium.use(work)
        renderer.store.put("moved", key, result)
    return result


async def moved(args, renderer, designs):
    for way, everything in (("the brief's figures trade places", False), ("every figure moves", True)):
        pages = [with_figures_moved(renderer, path, brief, everything, args.seed) for path, brief, _ in designs]
        tried, caught = Counter(), Counter()
        for (path, brief, before), (capture, names) in zip(designs, await asyncio.gather(*pages), strict=True):
            after = Rules(capture, brief)
            for criterion in ruled(brief):
                if figures_in(criterion.rule).keys().isdisjoint(names) or not before.decide(criterion.rule).met:
                    continue
                verdict, kind = after.decide(criterion.rule), "derived" if criterion.rule.conditional else "stated"
                tried[kind] += 1
                caught[kind] += not verdict.met
                if verdict.met:
                    print(f"missed, {way}: {path.stem} {criterion.id}: {verdict.evidence}")
        kinds = "; ".join(f"{kind} {share(caught[kind], tried[kind])}" for kind in sorted(tried))
        print(f"{way}: {share(caught.total(), tried.total())} fail; {kinds}")


async def failures(args, renderer, designs):
    """A failure with no label counts as the rule's fault until someone has looked."""
    files = [HERE / "rule_labels.toml", *(folder / "labels.toml" for folder in args.folders)]
    labels = {}
    for file in filter(Path.exists, files):
        labels |= tomllib.loads(file.read_text("utf-8"))
    faults = Counter()
    for path, brief, rules in designs:
        if reason := why_broken(rules.craft):
            print(f"broken: {path.parent.name}/{brief.id}: {reason}")
        for criterion in ruled(brief):
            verdict, name = rules.decide(criterion.rule), f"{path.parent.name}/{brief.id}/{criterion.id}"
            fault = "none" if verdict.met else labels.get(name, {}).get("fault", "unlabelled")
            faults[fault] += 1
            if not verdict.met:
                print(f"{fault}: {name}: {criterion.text} {verdict.evidence}")
    print(f"{len(designs)} designs; faults: {dict(faults)}")
    print(f"wrong failures: {share(faults.total() - faults['none'] - faults['design'], faults.total())}")


async def swapped(args, renderer, designs):
    tasks, rejected = load_suite().tasks, []
    for path, brief, rules in designs:
        for other in (other for other in tasks[brief.task] if other.id != brief.id):
            critical = [criterion for criterion in ruled(other) if criterion.priority == "critical"]
            rejected.append(not all(rules.decide(criterion.rule).met for criterion in critical))
            if not rejected[-1]:
                print(f"{path} meets every critical rule of {other.id}")
    print(f"fail a critical rule of the task's other brief: {share(sum(rejected), len(rejected))}")


async def run(measure, args):
    briefs = {brief.id: brief for brief in load_suite().briefs}
    paths = [path for folder in args.folders for path in sorted(folder.glob("*.html"))]
    async with Renderer(Store(args.store), BrowserOptions(page_seconds=60)) as renderer:
        renderings = await asyncio.gather(*(renderer.render(read_design(path)) for path in paths))
        designs = [
            (path, briefs[path.stem], Rules(rendering.capture, briefs[path.stem]))
            for path, rendering in zip(paths, renderings, strict=True)
        ]
        await measure(args, renderer, designs)


def main():
    measures = {measure.__name__: measure for measure in (failures, seeded, moved, swapped)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("folders", nargs="*", type=Path, default=[EXAMPLES / "reference"])
    parser.add_argument("--each", type=int, default=60, help="faults of each kind")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--store", type=Path, default=Path(".dcb/rule-accuracy"))
    args = parser.parse_args()
    asyncio.run(run(measures[args.measure], args))


if __name__ == "__main__":
    main()
