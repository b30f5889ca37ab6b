"""The generation prompt: the wording that every model gets around a brief."""

_WRAPPER = """\
Design and build one screen of a web product from the brief below.

- Write one standalone HTML document, with its CSS and JavaScript inline, for a desktop viewport of 1280 x 720.
- Fill it with realistic data, so that it is complete at first paint, before any click.
- Use no external asset: no remote font, stylesheet, script or image.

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

TOOL_NAME = "submit_design"
BY_TOOL = f"Hand over the whole document in one call to the `{TOOL_NAME}` tool."
AS_TEXT = "Answer with the whole document and nothing else."


def generation_prompt(brief: str, hand_over: str = AS_TEXT, earlier_html: str = "") -> str:
    earlier = _EARLIER.format(html=earlier_html) if earlier_html else ""
    return _WRAPPER.format(brief=brief, earlier=earlier, hand_over=hand_over)
