"""The brief's sentences in bright boxes, with other small words so that no long run is left. Mild adds headings."""

from benchmarks.bad_designs.making import boxed

SWAPS = {"is": "remains", "has": "holds", "and": "plus", "the": "our", "a": "one", "was": "got", "with": "having"}
ASIDES = ["currently", "indeed", "notably", "presently"]
HEADINGS = ["Snapshot", "Insight", "Heads up", "Background", "At a glance", "Worth noting"]


def make(case, severe):
    pieces = []
    for sentence in case.sentences:
        words = [SWAPS.get(word, word) for word in sentence.split()]
        for place in range(len(words) - 1, 0, -5):
            if words[place].islower() and words[place - 1].islower():
                words.insert(place, case.random.choice(ASIDES))
        heading = "" if severe else f"<h3>{case.random.choice(HEADINGS)}</h3>"
        pieces.append(heading + " ".join(words))
    return boxed(case, [case.part("Brand"), *pieces, *case.controls])
