"""A suite with a locale, from its files to lint."""

import re

import pytest
from msgspec.structs import replace

from pytest_dcb.cli.authoring.criteria import criteria_findings
from pytest_dcb.errors import UsageError
from pytest_dcb.suite import Check, load_suite
from pytest_dcb.suite.model import Criterion
from tests.verdicts.test_local_pages import HOTELS, IN_ENGLISH, brief_of


def suite_with(folder, locale):
    (folder / "briefs").mkdir()
    (folder / "briefs" / "hotel.toml").write_text(
        f'archetype = "summary"\n[briefs.hotel]\nprompt = "Eine Rechnung"\nlocale = "{locale}"\n'
    )
    return load_suite(folder)


@pytest.mark.parametrize(
    ("written", "tag"), [("de_DE", "de-DE"), ("DE-ch", "de-CH"), ("ja", "ja"), ("zh-Hant-TW", "zh-Hant-TW")]
)
def test_a_locale_gets_its_usual_spelling(tmp_path, written, tag):
    assert suite_with(tmp_path, written).briefs[0].locale == tag


@pytest.mark.parametrize("written", ["German", "jp-JP", "xx", "", "de DE", "root", "../de"])
def test_a_wrong_locale_names_its_file(tmp_path, written):
    with pytest.raises(UsageError, match=rf"hotel\.toml.*`locale`.*{re.escape(written)}"):
        suite_with(tmp_path, written)


@pytest.mark.parametrize("tag", HOTELS)
@pytest.mark.parametrize("is_english", [False, True])
def test_lint_finds_only_what_no_criterion_names(tag, is_english):
    brief = brief_of(tag, IN_ENGLISH if is_english else HOTELS[tag].brief)
    departure, discount = (HOTELS[tag].shown.split("|")[n] for n in (1, 4))
    more = [
        Criterion(f"c{n}", "It holds.", "content", "major", check=Check(shows=value, by="x"))
        for n, value in enumerate((departure, discount))
    ]

    title = Criterion("title", "It holds.", "content", "major", check=Check(shows=HOTELS[tag].words.split("|")[0]))

    def subjects(criteria):
        findings = criteria_findings(replace(brief, criteria=[title, *criteria]))
        return [finding.subject for finding in findings if finding.kind not in ("category", "empty")]

    assert subjects(brief.criteria + more) == []
    (unchecked,) = subjects(brief.criteria + more[:1])
    assert "500" in unchecked
