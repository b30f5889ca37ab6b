"""The generation prompt: the wording that a model gets around a brief. It is part of the key of a paid design."""

import re

from pytest_dcb.cdns import CDN_HOSTS
from pytest_dcb.display import DEFAULT_DISPLAY, is_phone
from pytest_dcb.suite import Brief
from pytest_dcb.suite.prompting import DEFAULT_PROMPTING, TOOL_NAME, Prompting

_WRAPPER = """\
Design and build one screen of a web product from the brief below.

{requirements}

<brief>
{brief}
</brief>

{earlier}{hand_over}"""

_EARLIER = """\
You made the design below for another product with the same goal. Make the new one clearly different in layout and look.

<earlier_design>
{html}
</earlier_design>

"""

_WIDEST_TABLET = 1023
_PLACEHOLDER = re.compile(r"\{(brief|viewport|locale)\}")

AS_TEXT = "Answer with the whole document and nothing else."


def by_tool(name: str) -> str:
    return f"Hand over the whole document in one call to the `{name}` tool."


def _device(width: int, height: int) -> str:
    if is_phone((width, height)):
        return "phone"
    return "tablet" if width <= _WIDEST_TABLET else "desktop"


def _requirements(width: int, height: int, locale: str, cdns: bool) -> list[str]:
    device = _device(width, height)
    lines = [
        "Write one standalone HTML document, with its CSS and JavaScript inline, "
        f"for a {device} viewport of {width} x {height}."
    ]
    if device != "desktop":
        lines.append('Include <meta name="viewport" content="width=device-width, initial-scale=1">.')
    if locale != DEFAULT_DISPLAY.locale:
        lines.append(f"Write it for the locale {locale}: its language, direction, numbers, money and dates.")
    lines.append("Fill it with realistic data, so that it is complete at first paint, before any click.")
    if cdns:
        hosts = ", ".join(CDN_HOSTS)
        lines.append(
            f"You may load libraries and fonts from {hosts}. Use no other external asset, and no remote image."
        )
    else:
        lines.append("Use no external asset: no remote font, stylesheet, script or image.")
    return lines


def generation_prompt(
    brief: Brief,
    hand_over: str = AS_TEXT,
    earlier_html: str = "",
    *,
    cdns: bool = False,
    prompting: Prompting = DEFAULT_PROMPTING,
) -> str:
    """The user message for one brief. `hand_over` and `cdns` shape only the default wrapper."""
    (width, height), locale = brief.window, brief.locale or DEFAULT_DISPLAY.locale
    earlier = _EARLIER.format(html=earlier_html) if earlier_html else ""
    if prompting.wrapper is None:
        requirements = "\n".join(f"- {line}" for line in _requirements(width, height, locale, cdns))
        return _WRAPPER.format(requirements=requirements, brief=brief.prompt, earlier=earlier, hand_over=hand_over)
    values = {"brief": brief.prompt, "viewport": f"{width} x {height}", "locale": locale}
    # In one pass, so that a placeholder's name inside a brief stays text.
    parts = [_PLACEHOLDER.sub(lambda match: values[match[1]], prompting.wrapper), earlier.strip()]
    if prompting.tool != TOOL_NAME and hand_over != by_tool(prompting.tool):
        parts.append(f"You have no `{prompting.tool}` tool here. {hand_over}")
    return "\n\n".join(filter(None, parts))
