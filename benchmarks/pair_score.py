"""Measures the pair score on the test part of the labels, and on edited reference designs. See docs/similarity.md."""

import argparse
import asyncio
import io
import random
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.bad_designs.kinds import jumbled
from benchmarks.bad_designs.making import edited
from pytest_dcb.cli.common import add_browser_options, evaluator_from
from pytest_dcb.concurrency import map_ordered
from pytest_dcb.design import design_from_text, read_design
from pytest_dcb.similarity import compare_many, load_scorer
from pytest_dcb.similarity.bands import band_of
from pytest_dcb.similarity.training.checks import auc
from pytest_dcb.similarity.training.labels import find_pages, read_comparisons, read_grades
from pytest_dcb.sources.folder import EXAMPLES
from pytest_dcb.suite import load_suite

HERE = Path(__file__).parent
DAMAGES = ("undone", "moved", "shuffled", "wrecked")
RIVALS = ("screens/saas", "screens/friendly", "screens/dense", "reference", "unconventional")

EDITS = {
    "skin": """
document.documentElement.style.background = getComputedStyle(document.body).backgroundColor;
const turned = (colour) => `oklch(from ${colour} calc(1.15 - l) c calc(h + 140))`;
const looks = [document.documentElement, document.body, ...all("*")].map((element) => {
  const { color, backgroundColor } = getComputedStyle(element);
  return [element, color, backgroundColor];
});
for (const [element, color, fill] of looks) {
  Object.assign(element.style, { transition: "none", borderRadius: 0 });
  Object.assign(element.style, { color: turned(color), backgroundColor: turned(fill) });
  const { width, height } = element.getBoundingClientRect();
  if (width > 150 && height > 80) Object.assign(element.style, { borderColor: "transparent", boxShadow: "none" });
}""",
    "panels": """
for (let n = 0; n < 6; n++) {
  const panel = document.body.appendChild(document.createElement("div"));
  const look = ["background:#00000003", "background:#8881", "border:1px solid #8883"][n % 3];
  const [x, y] = [random() * 900, n < 3 ? random() * 500 : document.body.scrollHeight + random() * 200];
  const [width, height] = [100 + random() * 250, 60 + random() * 200];
  panel.style = `position:absolute;left:${x}px;top:${y}px;width:${width}px;height:${height}px;${look}`;
}""",
    "moved": """
for (const element of all("*").filter((one) => !one.closest("svg") && one.children.length > 1)) {
  const [{ width, height }, chance] = [element.getBoundingClientRect(), random()];
  if (width < 140 || height < 40 || width * height > 420000) continue;
  if (chance < 0.5) element.style.translate = `${random() * 110 - 40}px ${random() * 50 - 25}px`;
  else if (chance < 0.8) element.style.minWidth = element.style.maxWidth = `${width * (chance < 0.7 ? 0.5 : 1.5)}px`;
}""",
    "undone": """
for (const element of some(all("*").filter((one) => /flex|grid/.test(getComputedStyle(one).display)), 0.5)) {
  element.style.display = "block";
}""",
    "shuffled": jumbled.SCRIPT,
}
EDITS["wrecked"] = f"""{EDITS["moved"]}
for (const node of some(texts, 0.5)) wrap(node, one(["font-size: 7px", "opacity: 0.3"]));
document.body.style.minWidth = "130vw";"""


def with_interval(statistic, rows, groups=None):
    """The statistic of the rows, and its 95% bootstrap interval over groups of them."""
    rows = np.asarray(rows)
    names = np.arange(len(rows)) if groups is None else np.asarray(groups)
    parts, rng = [rows[names == name] for name in np.unique(names)], np.random.default_rng(0)
    draws = [
        statistic(np.concatenate([parts[n] for n in rng.integers(len(parts), size=len(parts))])) for _ in range(1000)
    ]
    low, high = np.percentile(draws, [2.5, 97.5])
    return f"{statistic(rows):.3f} [{low:.3f}, {high:.3f}] of {len(rows)}"


def ranking_figures(similarities, comparisons, again, reruns):
    closer = similarities([(one.reference, one.closer) for one in comparisons])
    agreed = (np.sign(closer - similarities([(one.reference, one.farther) for one in comparisons])) + 1) / 2
    prompts, repeated = np.array([Path(one.reference).stem for one in comparisons]), {one.pages for one in again}
    for name, chosen in {
        "all": [True] * len(comparisons),
        "confidence 2 or 3": [one.confidence >= 2 for one in comparisons],
        "confidence 3": [one.confidence == 3 for one in comparisons],
        "both labellers agree": [one.pages in repeated for one in comparisons],
    }.items():
        yield f"agreement, {name}", with_interval(np.mean, agreed[chosen], prompts[chosen])
    others = ("screens/plain-rerun", *RIVALS)
    rows = np.column_stack([similarities([(f"screens/plain/{b}", f"{other}/{b}") for b in reruns]) for other in others])
    yield "reruns above rivals, AUC", with_interval(lambda some: auc(some[:, 0], some[:, 1:].ravel()), rows)


def scale_figures(signatures, grades, tasks, evaluations):
    def scores(pairs):
        return compare_many([(signatures[a], signatures[b]) for a, b in pairs])

    twins = scores([pair.pages for pair in grades if pair.a.startswith("twins/")])[:, 1]
    yield "twins, median layout", f"{with_interval(np.median, twins)}, least {twins.min():.2f}"
    in_band = [
        band_of(s) == pair.grade for s, pair in zip(scores([p.pages for p in grades])[:, 0], grades, strict=True)
    ]
    yield "graded pairs in their band", with_interval(np.mean, in_band)
    skins = scores([((None, brief), ("skin", brief)) for task in tasks for brief in task])[:, 1]
    yield "two skins, median layout", f"{with_interval(np.median, skins)}, least {skins.min():.2f}"
    panels = 1 - scores([(("panels", first), ("other panels", first)) for first, _ in tasks])[:, 0]
    yield "range gained by one template from empty panels", with_interval(np.mean, panels)
    whole = 1 - scores([((None, a), (None, b)) for a, b in tasks])[:, 0]
    for edit in DAMAGES:
        apart = 1 - scores([((edit, a), (edit, b)) for a, b in tasks])[:, 0]
        found = [[evaluations[edit, brief] for brief in task] for task in tasks]
        broken = np.array([[one.status == "broken" for one in pair] for pair in found])
        damaged = np.array([[bool(one.damaged) for one in pair] for pair in found])
        yield f"{edit} layouts", f"of {broken.size}, {broken.sum()} are broken and {damaged.sum()} damaged"
        # A run leaves out a pair with a broken design, and counts one with a damaged design as 0.
        for name, gains in {
            f"range gained in a run, from {whole.mean():.2f}": (apart * ~damaged.any(1) - whole)[~broken.any(1)],
            "in the pairs where nothing was found": (apart - whole)[~(broken | damaged).any(1)],
            "1 - S gained, in all pairs": apart - whole,
        }.items():
            yield f"  {name}", with_interval(np.mean, gains) if len(gains) else "no pair"


def dinov2_similarities(renderings):
    """The mean cosine of dinov2-small's patches in the same place, on the part of the page that the labellers saw."""
    import torch
    from transformers import AutoModel

    model, patches = AutoModel.from_pretrained("facebook/dinov2-small").eval(), {}
    for name, rendering in renderings.items():
        picture = Image.open(io.BytesIO(rendering.screenshot))
        pixels = np.array(picture.crop((0, 0, picture.width, picture.width * 3 // 4)).resize((224, 168))) / 255
        pixels = (pixels - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
        with torch.inference_mode():
            found = model(pixel_values=torch.tensor(pixels).permute(2, 0, 1)[None].float()).last_hidden_state[0, 1:]
        patches[name] = torch.nn.functional.normalize(found).numpy()
    return lambda pairs: np.array([(patches[a] * patches[b]).sum(axis=1).mean() for a, b in pairs])


def show(title, figures):
    print(title, *(f"  {name}: {figure}" for name, figure in figures), sep="\n", flush=True)


def labeller_agreement(comparisons, again):
    first = {(one.reference, frozenset(one.pages)): one.closer for one in comparisons}
    return with_interval(np.mean, [first[one.reference, frozenset(one.pages)] == one.closer for one in again])


async def main(args):
    comparisons, again = (read_comparisons(HERE / f"labels/comparisons-{part}.csv") for part in ("test", "test-again"))
    grades = read_grades(HERE / "labels/grades-test.csv")
    paths = find_pages([*comparisons, *grades], [args.corpus, EXAMPLES, HERE])
    reruns = sorted({Path(one.reference).name for one in comparisons if one.reference.startswith("screens/")})
    designs = {name: read_design(path) for name, path in paths.items()}
    # Tasks with a brief among the labelled screens were seen in training.
    seen = {path.stem for path in (HERE / "screens/plain").iterdir()}
    suite = load_suite()
    tasks = [ids for briefs in suite.tasks.values() if seen.isdisjoint(ids := [brief.id for brief in briefs])]
    tasks, rng = tasks[: args.tasks], random.Random(args.seed)
    for task in tasks:
        for brief in task:
            html = (EXAMPLES / "reference" / f"{brief}.html").read_text("utf-8")
            designs[None, brief] = design_from_text(html)
            for edit in ("skin", *DAMAGES, *(("panels", "other panels") if brief == task[0] else ())):
                designs[edit, brief] = design_from_text(edited(html, EDITS[edit.split()[-1]], rng, severe=True))

    show("two labellers", [("agreement", labeller_agreement(comparisons, again))])
    async with evaluator_from(args) as evaluator:
        pictured = {name for one in comparisons for name in one.pages} if args.dinov2 else set()

        async def render(name):
            return name, await evaluator.renderer.render(designs[name], screenshot=name in pictured, half=True)

        renderings = dict(await map_ordered(render, list(designs), 3))
        briefs = {brief.id: brief for task in suite.tasks.values() for brief in task}
        damaged = [(edit, brief) for edit in DAMAGES for task in tasks for brief in task]
        evaluations = {key: await evaluator.evaluate(designs[key], briefs[key[1]]) for key in damaged}
        for spec in args.encoders:
            scorer = load_scorer(spec, evaluator.store, evaluator.client)
            signatures = {name: await scorer.sign(rendering) for name, rendering in renderings.items()}

            def similarities(pairs, signatures=signatures):
                return compare_many([(signatures[a], signatures[b]) for a, b in pairs])[:, 0]

            ranking = ranking_figures(similarities, comparisons, again, reruns)
            show(scorer.name, [*ranking, *scale_figures(signatures, grades, tasks, evaluations)])
    if args.dinov2:
        similarities = dinov2_similarities({name: renderings[name] for name in pictured})
        show("dinov2-small", ranking_figures(similarities, comparisons, again, reruns))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True, help="the gallery's pages, in grid/ and extra/")
    parser.add_argument("--encoders", nargs="+", default=["layout", "layout-1", "geometry"])
    parser.add_argument("--tasks", type=int, default=48, help="how many tasks' reference designs to edit")
    parser.add_argument("--seed", type=int, default=1, help="of the edits")
    parser.add_argument("--dinov2", action="store_true", help="needs the vision extra")
    add_browser_options(parser)
    asyncio.run(main(parser.parse_args()))
