"""`[tool.dcb.models.NAME]` in pyproject.toml: a source with its settings."""

import glob
import re
from pathlib import Path
from typing import Annotated

from msgspec import Meta, to_builtins

from pytest_dcb.errors import UsageError
from pytest_dcb.files import convert, read_text, read_toml
from pytest_dcb.llm.endpoint import PROVIDERS, Endpoint, Parameters, Price
from pytest_dcb.llm.headers import check_headers
from pytest_dcb.store import key_of
from pytest_dcb.suite.prompting import Prompting, declared_prompting

SOURCES = (
    f"{', '.join(f'{name}:' for name in PROVIDERS)} with a model id; dir:PATH; url:TEMPLATE; cmd:COMMAND; "
    "py:MODULE:FUNCTION; example:NAME"
)

_FOR_FOLDERS = {"source", "lab"}
_FOR_AGENTS = {*_FOR_FOLDERS, "version", "depends", "show_first", "timeout", "wrapper", "wrapper_file"}


class Variant(Parameters, kw_only=True):
    source: str
    lab: str = ""
    system: str = ""
    system_file: str = ""
    wrapper: str | None = None
    wrapper_file: str | None = None
    tool: bool = True
    show_first: bool = False
    base_url: str | None = None
    key_variable: str | None = None
    price: Price | None = None
    timeout: Annotated[float, Meta(gt=0, le=1e6)] = Endpoint.timeout
    retries: Annotated[int, Meta(ge=0, le=100)] = Endpoint.retries
    idle_timeout: Annotated[float, Meta(gt=0, le=1e6)] | None = None
    headers: dict[str, str] = {}
    version: str | int | None = None
    depends: list[str] = []

    def __post_init__(self) -> None:
        super().__post_init__()
        check_headers(self.headers)
        if self.kind not in PROVIDERS:
            allowed = _FOR_FOLDERS if self.kind in ("dir", "url", "example") else _FOR_AGENTS
            for name in sorted(to_builtins(self).keys() - allowed):
                raise ValueError(f"`{name}` has no effect on a `{self.kind}:` source. Remove it")
        if self.system and self.system_file:
            raise ValueError("it has both `system` and `system_file`. Keep one")
        if self.kind == "anthropic" and (self.temperature, self.top_p) != (None, None):
            raise ValueError("Anthropic's API takes no `temperature` or `top_p`. Remove it")
        if self.key_variable is not None and not re.fullmatch(r"[A-Z_][A-Z0-9_]*", self.key_variable):
            raise ValueError("`key_variable` is the name of an environment variable, in capitals, and never the key")

    @property
    def kind(self) -> str:
        return self.source.partition(":")[0]

    @property
    def target(self) -> str:
        return self.source.partition(":")[2].strip()

    def revision(self, project: Path) -> str | None:
        """Changes with `version` and with the files in `depends`. None if it declares neither."""
        if self.version is None and not self.depends:
            return None
        return key_of(self.version, [_digests(pattern, project) for pattern in self.depends])

    def prompting(self, project: Path, name: str) -> Prompting | None:
        """None if it leaves the prompt to the suite."""
        where = f"{project / 'pyproject.toml'}, [tool.dcb.models.{name}]"
        return declared_prompting(self.wrapper, self.wrapper_file, project, where)

    def endpoint(self, project: Path, default_system: str = "") -> Endpoint:
        if self.kind not in PROVIDERS or not self.target:
            kinds = ", ".join(f"{name}:" for name in PROVIDERS)
            raise UsageError(f"`{self.kind}:` here names no hosted model. Write one of {kinds} with a model id.")
        return Endpoint(
            self.kind,
            self.target,
            Parameters(**{name: getattr(self, name) for name in Parameters.__struct_fields__}),
            read_text(project / self.system_file) if self.system_file else self.system or default_system,
            self.base_url,
            self.key_variable,
            self.price,
            self.timeout,
            self.retries,
            self.revision(project),
            self.headers,
            self.idle_timeout,
        )


def _digests(pattern: str, project: Path) -> dict[str, str]:
    """A folder stands for all that it holds."""
    names = [name for end in ("", "/**") for name in glob.glob(pattern + end, root_dir=project, recursive=True)]  # noqa: PTH207
    files = [Path(name) for name in names if (project / name).is_file() and "__pycache__" not in name]
    if not files:
        raise UsageError(f"`depends`: `{pattern}` matches no file in {project}. Correct the pattern.")
    try:
        return {file.as_posix(): key_of((project / file).read_bytes()) for file in files}
    except OSError as error:
        raise UsageError(f"`depends`: cannot read {error.filename}: {error.strerror}") from error


def variant_for(spec: str, project: Path) -> Variant:
    """A source as it is written, or the variant of that name in the project's pyproject.toml."""
    if ":" in spec:
        return Variant(source=spec)
    path = project / "pyproject.toml"
    tables = read_toml(path) if path.is_file() else {}
    for name in ("tool", "dcb", "models"):
        tables = convert(tables.get(name, {}), dict, f"{path}, `{name}`")
    if spec not in tables:
        known = f"the variants in {path} are {', '.join(tables)}" if tables else f"{path} has no [tool.dcb.models.NAME]"
        raise UsageError(f"`{spec}` is no source and no variant: {known}. A source is {SOURCES}.")
    return convert(tables[spec], Variant, f"{path}, [tool.dcb.models.{spec}]")


def endpoint_for(spec: str, project: Path) -> Endpoint:
    """The hosted model that a source or a variant names."""
    return variant_for(spec, project).endpoint(project)
