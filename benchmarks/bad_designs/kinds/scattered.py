"""The brief in random bright boxes, with a button for each verb: cut into scraps of four words, or by sentence."""

from benchmarks.bad_designs.making import boxed


def make(case, severe):
    words = case.part("Content").split()
    pieces = case.sentences if severe else [" ".join(words[n : n + 4]) for n in range(0, len(words), 4)]
    return boxed(case, [case.part("Brand"), case.part("Domain"), *pieces, *case.controls])
