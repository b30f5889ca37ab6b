"""Declares and reads the options. Each but `--dcb-model` is also a setting: `--dcb-tasks` is `dcb_tasks`."""

from pathlib import Path
from typing import Any, Literal, NamedTuple

import pytest


class Option(NamedTuple):
    name: str
    kind: Literal["flag", "text", "path", "list", "int", "float"]
    metavar: str
    help: str


OPTIONS = (
    Option("lab", "list", "NAME=LAB", "a model's lab; designs of one lab are not compared for originality"),
    Option("same_lab", "flag", "", "keep pairs of designs from one lab"),
    Option("suite", "path", "PATH", "a folder with your own briefs/ and criteria/"),
    Option("tasks", "int", "N", "only the first N tasks, in a fixed order that balances archetypes"),
    Option("shard", "text", "I/N", "only the Ith of N shares of the tasks; join the runs with `pytest-dcb merge`"),
    Option("samples", "int", "N", "independent designs a brief (default 1)"),
    Option("judge", "text", "SOURCE", "the vision model that decides what rules cannot: a hosted model or a variant"),
    Option("judge_all", "flag", "", "have the judge decide what rules can too, and list where the rules disagree"),
    Option("concurrency", "int", "N", "requests in flight for the whole run, whatever -n is (default 16)"),
    Option("budget", "float", "USD", "the most that this run may spend; needed above an estimate of $10"),
    Option("dry_run", "flag", "", "say what is cached, what would be requested and what that costs; run no case"),
    Option("refresh", "flag", "", "draw new designs; the old ones stay in the store"),
    Option("resume", "flag", "", "reuse the designs that an agent made before its run was interrupted"),
    Option("encoder", "text", "ENCODER", "how designs are compared: layout (default), geometry, or a map file"),
    Option("panel", "path", "PATH", "a frozen panel to measure originality and overall against"),
    Option("human", "path", "PATH", "a folder of human designs, scored as a reference row"),
    Option("min", "list", "MEASURE=VALUE", "gate: fail if a model's measure is under the value"),
    Option("baseline", "path", "PATH", "gate: fail on a real drop from this saved run"),
    Option("alpha", "float", "RATE", "the baseline gate's false-alarm rate over all its tests (default 0.05)"),
    Option("tolerance", "float", "DROP", "a drop from the baseline under this never fails (default 0.005)"),
    Option("max_broken", "int", "N", "gate: broken or collapsed designs allowed a model (default: no new ones)"),
    Option("max_drop", "list", "[MEASURE=]DROP", "a fall from the baseline past this fails, whatever the test says"),
    Option("batch", "flag", "", "use the batch API of OpenAI, Anthropic or Gemini: half the price, up to a day's wait"),
    Option("stop_early", "flag", "", "pay for no more tasks once the gate's verdict is settled"),
    Option("save", "path", "PATH", "save the run, for use as a baseline, a panel or a report"),
    Option("save_pages", "flag", "", "keep each design's files in the saved run (the default)"),
    Option("snapshot", "flag", "", "add a snapshot case for each design; write them with --snapshot-update"),
    Option("snapshot_threshold", "float", "S", "a design less like its snapshot than this fails"),
    Option("json", "path", "PATH", "write the results as JSON"),
    Option("markdown", "path", "PATH", "write the summary as Markdown"),
    Option("report", "path", "PATH", "write the HTML report"),
    Option("usage", "list", "NAME=SHARE", "how much you use a model; adds the ranking at your own range weight"),
    Option("store", "path", "PATH", "the cache of designs and results (default .dcb)"),
    Option("allow_host", "list", "HOST", "let pages load from this host; a public host's answers are cached"),
    Option("allow_cdns", "flag", "", "let pages load from the well-known hosts of libraries and fonts"),
    Option("browser", "text", "PATH", "the Chromium to use (default: DCB_BROWSER, PATH, Playwright's cache)"),
    Option("page_timeout", "float", "SECONDS", "the processor time after which a page counts as hung (default 15)"),
)

_MERGED = ("min", "max_drop")
"""Limits by measure, where the command line adds to the configuration."""
_NEED_A_MODEL = (
    *("min", "baseline", "alpha", "tolerance", "max_broken", "max_drop", "snapshot", "snapshot_threshold"),
    *("save", "save_pages", "json", "markdown", "report", "dry_run", "stop_early"),
)

_ARGUMENTS: dict[str, dict[str, Any]] = {
    "flag": {"action": "store_true"},
    "list": {"action": "append"},
    "int": {"type": int},
    "float": {"type": float},
}
_INI_TYPES: dict[str, Any] = {"flag": "bool", "list": "linelist", "int": "int", "float": "float"}


def _flag(name: str) -> str:
    return f"--dcb-{name.replace('_', '-')}"


def add_options(parser: pytest.Parser) -> None:
    group = parser.getgroup("dcb", "Design Creativity Bench")
    group.addoption(
        "--dcb-model",
        action="append",
        metavar="[NAME=]SOURCE",
        help="score this model: openai:, anthropic:, gemini:, openrouter:, ollama: or compatible: with a model id; "
        "dir:PATH; url:TEMPLATE; cmd:COMMAND; py:MODULE:FUNCTION; example:NAME; or a variant's name. Repeatable",
    )
    for name, kind, metavar, description in OPTIONS:
        arguments = {**_ARGUMENTS.get(kind, {}), **({"metavar": metavar} if metavar else {})}
        group.addoption(_flag(name), default=None, help=description, **arguments)
        parser.addini(f"dcb_{name}", description, _INI_TYPES.get(kind, "string"), default=None)

    leave_out = "leave the designs' files out of the saved run"
    group.addoption("--dcb-no-save-pages", action="store_false", dest="dcb_save_pages", default=None, help=leave_out)


def _is_on_command_line(config: pytest.Config, name: str) -> bool:
    """False for a setting, and for an option that only the configuration's `addopts` gives."""
    typed = config.invocation_params.args
    if any(
        argument.removeprefix("--override-ini=").removeprefix("-o").startswith(f"dcb_{name}=") for argument in typed
    ):
        return True
    if config.getoption(f"dcb_{name}") is None:
        return False
    in_typed, in_addopts = (
        any(argument.partition("=")[0] == _flag(name) for argument in arguments)
        for arguments in (typed, config.getini("addopts"))
    )
    return in_typed or not in_addopts


def refuse_options_without_a_model(config: pytest.Config) -> None:
    """An empty `$MODELS` in CI must not turn a gate into a green run of nothing."""
    if given := [_flag(name) for name in _NEED_A_MODEL if _is_on_command_line(config, name)]:
        raise pytest.UsageError(f"{', '.join(given)} would do nothing without a model. Add --dcb-model=SOURCE.")


def _setting(config: pytest.Config, name: str) -> Any:
    try:
        return config.getini(f"dcb_{name}")
    except (TypeError, ValueError) as error:
        raise pytest.UsageError(f"{config.inipath}, setting `dcb_{name}`: {error}. Correct it.") from None


def chosen_options(config: pytest.Config) -> dict[str, Any]:
    """The command line wins over a setting; limits merge by measure. A path is relative to where it was written."""
    chosen = {"model": config.getoption("dcb_model")}
    for name, kind, _, _ in OPTIONS:
        value, base = config.getoption(f"dcb_{name}"), config.invocation_params.dir
        if value is None:
            value, base = _setting(config, name), config.inipath.parent if config.inipath else base
        elif value == "":
            # An unset shell variable must not switch a gate off.
            raise pytest.UsageError(f"{_flag(name)} is empty. Give it a value, or leave it out.")
        elif name in _MERGED:
            value = [*(_setting(config, name) or []), *value]
        if value not in (None, ""):
            chosen[name] = base / Path(value).expanduser() if kind == "path" else value
    if "baseline" not in chosen and _is_on_command_line(config, "max_drop"):
        raise pytest.UsageError("--dcb-max-drop needs a run to measure the drop from. Add --dcb-baseline=PATH.")
    return chosen
