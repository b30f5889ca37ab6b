"""Suites load, or say what to put right."""

from collections import Counter

import pytest

from pytest_dcb.errors import UsageError
from pytest_dcb.suite import load_suite
from tests.project import criterion

TASK = """archetype = "form-flow"
goal = "Register a client."
[briefs.vet]
domain = "clinic"
brand = "Fernhollow"
content = "beagle Miso, café visit $85"
"""
CRITERIA = """[[criteria]]
id = "C04"
text = "It is $85."
category = "content"
priority = "critical"
check = { shows = "$85" }
"""


def suite_in(folder, task=TASK, criteria=CRITERIA, encoding="utf-8"):
    for name, text in {"briefs/intake.toml": task, "criteria/vet.toml": criteria}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode(encoding))
    return load_suite(folder)


def test_a_brief_becomes_its_prompt(tmp_path):
    (brief,) = suite_in(tmp_path).briefs
    assert (
        brief.prompt
        == "Goal: Register a client.\nDomain: clinic\nBrand: Fernhollow\nContent: beagle Miso, café visit $85"
    )
    assert (brief.task, brief.criteria[0].check.shows) == ("intake", "$85")


@pytest.mark.parametrize("text", ["", " \t\r\n\n", "\ufeff", "# To do\n# [[criteria]]\n", "\ufeff# To do\r\n"])
def test_an_empty_criteria_file_is_a_mistake(tmp_path, text):
    with pytest.raises(UsageError, match=r"vet\.toml is empty.*`criteria = \[\]` or delete the file"):
        suite_in(tmp_path, criteria=text)


def test_an_empty_list_or_no_file_says_that_there_are_no_criteria(tmp_path):
    assert suite_in(tmp_path, criteria="criteria = []").briefs[0].criteria == []
    (tmp_path / "criteria/vet.toml").unlink()
    assert load_suite(tmp_path).briefs[0].criteria == []


def test_the_hash_follows_the_content_and_not_how_it_was_saved(tmp_path):
    clean = suite_in(tmp_path / "a").digest
    windows = [f"# a note\n{text}".replace("\n", "\r\n") for text in (TASK, CRITERIA)]
    assert suite_in(tmp_path / "b c", *windows, encoding="utf-8-sig").digest == clean
    assert suite_in(tmp_path / "d", criteria=CRITERIA.replace("critical", "major")).digest != clean


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"critical"', '"critcal"', r"vet.toml, criterion C04, field `priority`.*Did you mean `critical`"),
        ("shows", "show", r"vet.toml, criterion C04, field `check`.*Did you mean `shows`"),
        ('"$85" }', "85 }", r"field `check.shows`.*in quotes"),
        ('"$85" }', '" " }', r"field `check.shows`.*cannot be empty"),
        ('{ shows = "$85" }', "{}", r"field `check`.*exactly one of"),
        ("shows", "derived", r"field `check`.*Add `by"),
        ('text = "It is $85."\n', "", r"vet.toml, criterion C04.*`text`. Add it"),
        ("[[criteria]]", "[[criterion]]", r"vet.toml.*Did you mean `criteria`"),
        ("[[criteria]]", CRITERIA + "[[criteria]]", r"vet.toml, field `id`: two criteria"),
        ('"C04"', "\xa0'C04'", r"vet.toml is not valid TOML.*line 2.*id = \\xa0"),
        ('brand = "Fernhollow"\n', "", r"intake.toml, \[briefs.vet\]: field `brand` is missing"),
        ("brand", "prompt", r"intake.toml, \[briefs.vet\]: `domain` cannot stand beside `prompt`"),
        ("briefs.vet", "briefs.pet", r"vet.toml: no brief has the id `vet`"),
        ("briefs.vet", 'briefs."../vet"', r"intake.toml.*Rename the brief"),
        ("[briefs.vet]", "[briefs.a]\n[briefs.b]\n[briefs.vet]", r"intake.toml, field `briefs`.*not 3"),
    ],
)
def test_a_mistake_names_the_file_the_field_and_the_fix(tmp_path, old, new, message):
    with pytest.raises(UsageError, match=message):
        suite_in(tmp_path, TASK.replace(old, new), CRITERIA.replace(old, new))


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_named(tmp_path, encoding):
    with pytest.raises(UsageError, match=r"intake.toml is not UTF-8"):
        suite_in(tmp_path, encoding=encoding)


def test_a_rule_that_cannot_see_its_condition_leaves_the_criterion_to_the_judge(tmp_path):
    conditional = CRITERIA + 'applies_if = "A price is shown."'
    assert suite_in(tmp_path, criteria=conditional).briefs[0].criteria[0].rule is None
    derived = conditional.replace('shows = "$85"', 'derived = "$85", by = "total"')
    assert suite_in(tmp_path, criteria=derived).briefs[0].criteria[0].rule is not None


def test_the_built_in_suite_follows_the_recipe():
    suite = load_suite()
    archetypes = [briefs[0].archetype for briefs in suite.tasks.values()]
    criteria = [criterion for brief in suite.briefs for criterion in brief.criteria]
    assert Counter(archetypes) == {
        "listing": 18,
        "dashboard": 18,
        "table": 16,
        "form-flow": 11,
        "detail": 10,
        "settings": 7,
    }
    assert len(set(archetypes[:6])) == len(set(archetypes[6:12])) == 6
    assert len(suite.briefs) == 160
    assert len({brief.vertical for brief in suite.briefs}) >= 16
    assert sum(bool(criterion.rule) for criterion in criteria) >= 0.7 * len(criteria)
    for brief in suite.briefs:
        assert 15 <= len(brief.own_criteria) <= 24
        assert [criterion.id for criterion in brief.criteria[-3:]] == ["legible", "intact", "finished"]
        assert {criterion.category for criterion in brief.criteria} >= {"scope", "content", "actions", "correctness"}


@pytest.mark.parametrize(
    ("tasks", "message"),
    [
        ("prompt_id;task;archetype\na;1;table", "comma-separated columns"),
        ("prompt_id,task,archetype\n", "has no rows"),
        ("prompt_id,task,archetype\na,1,table", "criteria.jsonl has no line for the brief a"),
    ],
)
def test_a_damaged_clone_of_the_authors_repository_is_refused(tmp_path, tasks, message):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/tasks.csv").write_text(tasks)
    (tmp_path / "data/criteria.jsonl").touch()
    with pytest.raises(UsageError, match=message):
        load_suite(tmp_path)


def test_shared_criteria_follow_each_briefs_own_and_change_the_hash(project):
    before = load_suite(project.suite().path / "suite")
    project.write("suite/suite.toml", criterion("done", "Finished.", "craft", "major", '{ craft = "finished" }'))
    after = load_suite(project.path / "suite")
    assert [[c.id for c in brief.criteria] for brief in after.briefs] == [["C01", "C02", "C03", "done"]] * 2
    assert after.digest != before.digest
    project.write("suite/suite.toml", criterion("C02", "Taken.", "craft", "major"))
    with pytest.raises(UsageError, match=r"t0a\.toml: `C02` is the id of a criterion in suite\.toml"):
        load_suite(project.path / "suite")
