"""The published results, from the published figures.

Source: Rusia, Bhole, Gupta and Dey, "Design Creativity Bench", arXiv 2610.11539, and kombai-io/design-creativity-bench.
Each row is overall, originality, creative range, and appropriateness in percent.
"""

import json
from dataclasses import astuple

import numpy as np
import pytest
from scipy import stats

from pytest_dcb.cli import main
from pytest_dcb.scores.overall import PUBLISHED_SCALE, Scale, diversity
from pytest_dcb.scores.rank_correlation import overall_scores, rank_agreement, rank_correlation

PANEL = {
    "GPT-6 Astra": (65.47, 0.6456, 0.4723, 99.11),
    "GPT-6.1 Sol": (63.73, 0.6421, 0.4871, 98.77),
    "Grok 4.7": (62.24, 0.6428, 0.6030, 97.77),
    "Gemini 3.8 Flash": (60.60, 0.6366, 0.6279, 97.53),
    "Qwen3.8 Max": (58.09, 0.6226, 0.6174, 97.62),
    "GPT-5.6 Sol": (51.31, 0.5868, 0.5045, 98.21),
    "Claude Opus 5.5": (51.00, 0.5570, 0.5739, 99.16),
    "Claude Fable 5.1": (48.65, 0.5581, 0.5887, 98.46),
    "Muse Spark 1.3": (47.19, 0.5679, 0.5653, 97.76),
    "DeepSeek V4.1 Flash": (43.59, 0.5761, 0.5963, 96.33),
    "Grok 4.6": (43.39, 0.5905, 0.6245, 95.46),
    "GLM-5.3": (41.90, 0.5788, 0.6340, 95.60),
    "Kimi K3": (40.38, 0.5469, 0.6149, 96.81),
    "GLM-5.3-Flash": (38.49, 0.5533, 0.6108, 96.07),
    "MiniMax M3": (33.97, 0.5868, 0.6015, 93.44),
}
HUMAN = (92.31, 0.7641, 0.9019, 97.96)
LATER = {
    "Hy4 Preview": (46.2, 0.580, 0.605, 96.8),
    "Pareto 26.10 Preview": (42.5, 0.551, 0.633, 97.0),
    "Mistral Medium 3.5": (41.5, 0.675, 0.643, 91.0),
    "Solar Pro 4": (36.4, 0.637, 0.694, 91.2),
    "Seed 2.0 Code": (34.1, 0.632, 0.632, 91.2),
    "Laguna S 2.1": (33.2, 0.662, 0.711, 89.2),
    "Ling 3.0 Flash VL": (30.1, 0.610, 0.639, 91.2),
    "Inkling": (29.9, 0.665, 0.683, 88.4),
    "Step 3.7 Flash": (28.1, 0.627, 0.646, 89.9),
    "Solar Mini 4": (26.0, 0.649, 0.694, 88.1),
    "Mercury 2.5": (22.5, 0.730, 0.631, 83.8),
    "Nova 2 Lite": (20.6, 0.738, 0.696, 82.6),
    "Ministral 14B 2512": (19.0, 0.723, 0.622, 83.3),
    "Relace Search": (17.7, 0.738, 0.617, 82.3),
    "Command A+": (10.6, 0.736, 0.753, 80.0),
    "Trinity Large Thinking": (7.1, 0.694, 0.640, 81.6),
    "Laguna XS 2.1": (3.3, 0.701, 0.696, 80.1),
    "Seed 1.6 Flash": (-2.1, 0.810, 0.704, 73.7),
}
OVERALL, ORIGINALITY, RANGE, PERCENT = np.array(list(PANEL.values())).T


def test_overall_of_the_panel():
    assert overall_scores(ORIGINALITY, RANGE, PERCENT / 100) == pytest.approx(OVERALL, abs=0.05)


def test_the_panel_gives_the_published_constants_and_places_the_human_reference():
    scale = Scale.of(diversity(ORIGINALITY, RANGE), PERCENT / 100)
    assert astuple(scale) == pytest.approx(astuple(PUBLISHED_SCALE), abs=5e-5)
    assert scale.place(diversity(*HUMAN[1:3]), HUMAN[3] / 100) == pytest.approx(HUMAN[0], abs=0.05)


@pytest.mark.parametrize(
    ("row", "tolerance"), [*((row, 0.05) for row in [*PANEL.values(), HUMAN]), *((row, 0.35) for row in LATER.values())]
)
def test_the_place_command(row, tolerance, capsys):
    assert main(["place", str(row[1]), str(row[2]), str(row[3] / 100), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["overall"] == pytest.approx(row[0], abs=tolerance)


def test_place_refuses_a_percentage(capsys):
    assert main(["place", "0.6", "0.6", "97"]) == 2
    assert "0.97 for 97%" in capsys.readouterr().err


def test_originality_and_range_are_unrelated():
    found = rank_correlation(ORIGINALITY, RANGE)
    assert found.value == pytest.approx(stats.spearmanr(ORIGINALITY, RANGE).statistic)
    assert found.value == pytest.approx(-0.12, abs=0.005)
    assert (found.low, found.high) == pytest.approx((-0.65, 0.50), abs=0.04)


@pytest.mark.parametrize(("weight", "agreement"), [(0, 1.00), (0.15, 0.99), (0.25, 0.96)])
def test_the_ranking_under_other_range_weights(weight, agreement):
    reweighted = overall_scores(ORIGINALITY, RANGE, PERCENT / 100, weight)
    assert rank_agreement(OVERALL, reweighted) == pytest.approx(agreement, abs=0.005)


def test_a_gap_counts_for_its_size():
    slight, ruinous = (overall_scores([0.95, 0.9, 0.9], [0.8, 0.5, 0.2], [rate, 1, 1]) for rate in (0.99999, 0.1))
    assert (slight.argmax(), ruinous.argmin()) == (0, 0)
