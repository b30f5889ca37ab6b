"""The `total` rule: a total must equal the sum of the amounts above it."""

from decimal import Decimal
from itertools import pairwise

from pytest_dcb.verdicts.mention import Mention, is_money
from pytest_dcb.verdicts.page_text import MAX_PLACES, PageText
from pytest_dcb.verdicts.proximity import gaps, is_captioned, on_one_line
from pytest_dcb.verdicts.signs import DEDUCTION
from pytest_dcb.verdicts.verdict import Verdict

_MAX_ROWS = 200
_DEDUCTION = rf"{DEDUCTION}|\(\W?\d"


def _rows_above(page: PageText, total: Mention, amounts: list[Mention]) -> list[Mention]:
    """The amounts in the total's column, in the smallest box that has two, nearest last."""
    place = page.place(total.span)
    column = [
        amount
        for amount in amounts
        if amount.kind == total.kind
        and (rect := page.place(amount.span))[1] < place[1]
        and gaps(rect, place)[0] < 8
        and not on_one_line(rect, place)
        and page.words.count(page.line_around(amount.span)) <= page.words.count(amount.span) + 1
    ]
    for box in page.ancestors(page.run_at(total.span).box):
        start, end = page.extents[box]
        if len(rows := [amount for amount in column if start <= amount.span[0] < end]) >= 2:
            return sorted(rows, key=lambda amount: page.place(amount.span)[1])[-_MAX_ROWS:]
    return []


def _signs(page: PageText, row: Mention) -> tuple[int, ...]:
    if row.negative:
        return (-1,) if row.sign else (1, -1)
    place = page.place(row.span)
    beside = (span for run, span in zip(page.runs, page.run_spans, strict=True) if gaps(run.rect, place)[1] < 4)
    return (1, -1) if any(page.locale.pattern(_DEDUCTION).search(page.text, *span) for span in beside) else (1,)


def _may_start_the_sum(page: PageText, rows: list[Mention]) -> list[bool]:
    """For each row, whether the sum may begin there: at the top, at a subtotal, or after a new style or spacing."""
    runs = [page.run_at(row.span) for row in rows]
    steps = [below.rect[1] - above.rect[1] for above, below in pairwise(runs)]
    subtotals = [page.place(label) for label in page.find_label(["subtotal", "total", *page.locale.words("subtotal")])]
    return [True] + [
        step > 1.6 * min(steps)
        or (above.size, above.weight) != (below.size, below.weight)
        or any(on_one_line(below.rect, label) for label in subtotals)
        for step, (above, below) in zip(steps, pairwise(runs), strict=True)
    ]


def _adds_up(page: PageText, rows: list[Mention], total: Decimal) -> bool:
    """Some unbroken run of two or more rows, up to the total, gives it. A subtotal on the way is passed over."""
    # Each running sum is kept with whether it has two rows yet.
    sums: set[tuple[Decimal, bool]] = set()
    for row, opens in zip(rows, _may_start_the_sum(page, rows), strict=True):
        amounts = [sign * row.value for sign in _signs(page, row)]
        subtotals = {(running, True) for running, _ in sums if running == row.value}
        sums = subtotals | {(running + amount, True) for running, _ in sums for amount in amounts}
        sums = set(sorted(sums)[:5000]) | {(amount, False) for amount in amounts if opens}
    return any(abs(abs(running) - total) <= Decimal("0.011") and several for running, several in sums)


def total(page: PageText, labels: list[str]) -> Verdict:
    """Unmet if an amount with one of these labels ends a column that does not add up to it."""
    amounts = [mention for mention in page.mentions if is_money(mention.kind) and not mention.guess]
    agreed = Verdict(True, f"no amount under {' or '.join(labels)} closes a column of amounts")
    for label in page.find_label(labels)[:MAX_PLACES]:
        if page.words.count(page.line_around(label)) > page.words.count(label) + 5:
            continue
        beside = [
            amount
            for amount in amounts
            if on_one_line(page.place(amount.span), page.place(label))
            and page.words.count(page.group_of(amount.span, label)) <= 16
        ]
        nearby = set(page.mentions_around(label)).intersection(amounts)
        captioned = [amount for amount in amounts if amount in nearby and is_captioned(page, amount.span, label)]
        for amount in (beside or captioned)[:MAX_PLACES]:
            if rows := _rows_above(page, amount, amounts):
                listed = ", ".join(page.text[slice(*row.span)] for row in rows[-12:])
                stated, place = page.text[slice(*amount.span)], page.place(amount.span)
                if not _adds_up(page, rows, amount.value):
                    return Verdict(False, f"{page.quote(label)} is {stated}, but its rows are {listed}", place=place)
                agreed = Verdict(True, f"{stated} agrees with {listed}", place=place)
    return agreed
