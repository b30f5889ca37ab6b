"""The published pair score, word for word and slowly. It shares no code with the package."""

import colorsys
import math

from scipy.optimize import linear_sum_assignment

V = 1280 * 720
PROMINENCE = {"first": 1, "below": 0.6, "overlay": 0.1}
ROLES = {
    "background": (1, "#ffffff"),
    "surface": (1, "#ffffff"),
    "ink": (1, "#000000"),
    "accent": (1, "#808080"),
    "muted": (0.5, "#666666"),
    "border": (0.5, "#cccccc"),
}


def cosine(u, v):
    return sum(x * y for x, y in zip(u, v, strict=True)) / math.sqrt(sum(x * x for x in u) * sum(y * y for y in v))


def alike(a, i, b, j):
    u, v = a.codes[i].tolist(), b.codes[j].tolist()
    if a.calibration is None or u == v:
        return cosine(u, v)
    slope, offset = a.calibration
    x = min(a.segments[i].area, b.segments[j].area) / V
    share = x**2 / (1 + x**2)
    return max(-1, min(1, (1 - share) * cosine(u[:64], v[:64]) + share * (slope * cosine(u[64:], v[64:]) + offset)))


def weights(page, kept):
    r = {i: min(page.segments[i].area / V, 1) * PROMINENCE[page.segments[i].place] for i in kept}
    outside = [i for i in kept if page.segments[i].place == "below"]
    r_out, r_in = sum(r[i] for i in outside), sum(r[i] for i in kept if i not in outside)
    for i in outside:
        r[i] *= min(1, r_in / r_out) if r_in else 1
    return {i: value * min(1, 5.4 / sum(r.values())) for i, value in r.items()}


def assignment(a, b):
    """Each segment has a null slot of its own to go to, at the cost of being unmatched."""
    n, m = len(a.segments), len(b.segments)
    w_a, w_b = weights(a, range(n)), weights(b, range(m))
    cost = [[math.inf] * (n + m) for _ in range(n + m)]
    for i in range(n):
        cost[i][m + i] = (1 - 0.45) / 2
        for j in range(m):
            s = alike(a, i, b, j)
            # Ties go to the largest sum of min(w) s, and then to the closest weights.
            cost[i][j] = 1 - s - 1e-8 * min(w_a[i], w_b[j]) * s + 1e-12 * abs(w_a[i] - w_b[j])
    for j in range(m):
        cost[n + j][j] = (1 - 0.45) / 2
        cost[n + j][m:] = [0] * n
    rows, columns = linear_sum_assignment(cost) if cost else ([], [])
    return [(int(i), int(j)) for i, j in zip(rows, columns, strict=True) if i < n and j < m]


def without_repeats(page, matched):
    every = range(len(page.segments))
    return [i for i in every if i in matched or not any(alike(page, i, page, k) >= 0.90 for k in matched)]


def layout(a, b):
    matches = assignment(a, b)
    w_a = weights(a, without_repeats(a, [i for i, _ in matches]))
    w_b = weights(b, without_repeats(b, [j for _, j in matches]))
    total = max(sum(w_a.values()), sum(w_b.values()))
    return sum(min(w_a[i], w_b[j]) * alike(a, i, b, j) for i, j in matches) / total if total else 1


def hue_point(code):
    hue, lightness, saturation = colorsys.rgb_to_hls(*(int(code[k : k + 2], 16) / 255 for k in (1, 3, 5)))
    chroma = saturation * (1 - abs(2 * lightness - 1))
    return (chroma * math.cos(2 * math.pi * hue), chroma * math.sin(2 * math.pi * hue)), chroma, lightness


def colour(a, b):
    total = 0
    for role, (weight, default) in ROLES.items():
        (q_a, c_a, l_a), (q_b, c_b, l_b) = (hue_point(page.palette.get(role, default)) for page in (a, b))
        hue = math.dist(q_a, q_b) / (c_a + c_b) * min(1, (c_a + c_b) / 0.3) if c_a + c_b else 0
        total += weight * (1 - max(hue, abs(l_a - l_b)))
    return total / sum(weight for weight, _ in ROLES.values())


def compare(a, b):
    s_layout, s_colour = layout(a, b), colour(a, b)
    return 0.9 * s_layout + 0.1 * s_colour, s_layout, s_colour
