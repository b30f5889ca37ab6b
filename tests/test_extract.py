"""The design in an answer: all of the page, and nothing else."""

import json

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from pytest_dcb.extract import html_in
from pytest_dcb.llm.messages import Reply
from pytest_dcb.sources.folder import EXAMPLES
from pytest_dcb.sources.replies import parse_reply


def document(body):
    head = "<head><title>Shop</title><style>p{margin:0}</style></head>"
    return f'<!doctype html>\n<html lang="en">{head}\n<body><h1>Café</h1>\n{body}\n</body></html>'


def fenced(text, language="html"):
    return f"```{language}\n{text}\n```"


PAGE, DRAFT = document("<p>$85</p>"), document("<p>$58, and more.</p>" * 40)
SNIPPET = "<html><body><iframe src=a.html></iframe></body></html>"
WRAPPERS = [
    lambda page: page,
    lambda page: f"Here:\r\n{fenced(page)}\r\nEnjoy the <b>page</b>!",
    lambda page: f"I use `<html>` and a <script> tag:\n{page}\nIt ends with </html>.",
    lambda page: f"{page}\n```\n\n### Notes\n- Add a <button>Export</button>",
    lambda page: f"{page}\n<button> is for export. I left out the </think> tag.",
    lambda page: f"{page}\n<think>Or:\n{DRAFT}</think>",
    lambda page: f"<think>Draft:\n{fenced(DRAFT)}\nWrong.</think>\n{fenced(page)}",
    lambda page: f"<Thinking>{DRAFT}</Thinking>{page}",
    lambda page: f"[THINK]{DRAFT}[/THINK]{page}",
    lambda page: f"{DRAFT}\nWrong.</think>{page}",
    lambda page: f"I begin with <!doctype html>, then <style>.\n</think>\n{page}",
    lambda page: f"Try:\n{fenced(DRAFT[: DRAFT.index('margin')])}\n</think>\n{page}",
    lambda page: f"<plan>A table.</plan>\n<answer>{page}</answer>",
    lambda page: f"First:\n{fenced(DRAFT)}\nFinal:\n{fenced(page)}",
    lambda page: f"{DRAFT}\n{page}",
    lambda page: f"{DRAFT[:200]}\nAgain:\n{page}",
    lambda page: f"{fenced(page)}\nUse it so:\n{fenced(SNIPPET)}\nor\n{fenced('<a href=a.html>Shop</a>')}",
    lambda page: f"{page}\nAnother:\n```html\n{DRAFT[:-30]}",
    lambda page: f"{page}\n{DRAFT[:-15]}",
    json.dumps,
    lambda page: json.dumps(json.dumps(page)),
    lambda page: json.dumps(page)[1:-1],
    lambda page: json.dumps({"html": page, "reasoning": DRAFT}).replace("<", "\\u003c"),
    lambda page: "Here:\n" + fenced(json.dumps({"files": [{"content": fenced(page)}]}, indent=2), "json"),
    lambda page: f"<tool_call>{json.dumps({'arguments': {'html': page}})}</tool_call>",
]
HOLDERS = ["<script>`TEXT`</script>", "<!--TEXT-->", "<iframe srcdoc='TEXT'></iframe>", "<div>TEXT</div>"]
HOLDERS += [f"<{name}>TEXT</{name}>" for name in ("pre", "code", "template", "textarea")]
LOOKALIKES = ["</html>", "</body></html>", "</think>", "<think>", "<!doctype html>", "```", fenced(SNIPPET), SNIPPET]
LOOKALIKES += ["<!doctype html>" + SNIPPET, "words"]


@pytest.mark.parametrize("wrap", WRAPPERS)
def test_only_the_page_is_read(wrap):
    assert html_in(wrap(PAGE)) == parse_reply(Reply("done", wrap(PAGE))).text == PAGE


@given(
    st.sampled_from(WRAPPERS),
    st.sampled_from(HOLDERS),
    st.lists(st.sampled_from(LOOKALIKES), min_size=1, max_size=4),
    st.sampled_from(["", "\n<script>late()</script>", "<style>b{}</style>\n<!-- end -->", "\n<dialog>Hi</dialog>"]),
)
def test_a_page_is_never_cut(wrap, holder, lookalikes, tail):
    # After a cut-off draft, stray end tags in a div could as well be the end of that draft.
    assume(not (holder.startswith("<div") and "Again:" in wrap("") and "</body></html>" in lookalikes))
    page = document(holder.replace("TEXT", "\n".join(["", *lookalikes, ""])) + "<p>$85</p>") + tail
    assert html_in(page) == html_in(wrap(page)) == page


@pytest.mark.parametrize(
    "page",
    [
        "<h1>Shop</h1>Rope, $85",
        "<widget>Rope</widget>",
        "<thinking-dots></thinking-dots><p>Rope</p>",
        "<h1>Shop</h1><reasoning>\nCheap.\n</reasoning><p>Rope</p>",
        f"<div>\n{fenced('let a', 'js')}\n</div>",
        f"<pre>\n{PAGE}\n</pre>",
        f'<?xml version="1.0"?>\n<!-- Shop -->\n{PAGE}',
        f"<script>early()</script>{PAGE}",
        "<html><script>a = '<b>\\n<i>'</script></html>",
        "<!doctype html><h1>Shop</h1><script>a = `<!doctype html><p>Cut off",
        "<html><body><p>End with </html> always</p></body></html>",
    ],
)
def test_an_unusual_page_is_whole(page):
    assert html_in(page) == html_in(f"<think>{DRAFT}</think>\n{page}") == page


@pytest.mark.parametrize(
    ("answer", "html"),
    [
        (f"{fenced('<p>Rope, $58</p>')}\nFinal:\n{fenced('<p>$85</p>')}\nLink:\n{fenced('<a>')}", "<p>$85</p>"),
        ("<html>a</html>```", "<html>a</html>"),
        ("<body>a</body>\nNotes.", "<body>a</body>"),
        ("Sure.\n<!DOCTYPE html><html>a</html>\nBye", "<!DOCTYPE html><html>a</html>"),
        ("I cannot write <html> for that.", None),
        (f"<think>{DRAFT}", None),
        (f"<think>{DRAFT}</think>I cannot.", None),
        ('{"error": "<b>Quota</b>"}', None),
        ("", None),
    ],
)
def test_the_html_in_an_answer(answer, html):
    assert html_in(answer) == html


PIECES = [*LOOKALIKES, PAGE, "<script>", "</script>", "<p>", "</p>", "<!--", '{"html": ', *'"\n\r\\<} ']


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_reading_twice_changes_nothing(answer):
    html = html_in(answer)
    assert html is None or html_in(html) == html


def test_the_examples_are_read_as_they_are():
    pages = [path.read_text("utf-8").strip() for path in EXAMPLES.rglob("*.html")]
    assert pages
    assert list(map(html_in, pages)) == pages


@pytest.mark.parametrize(
    "note", ["<p>NOTE: two columns.</p>", "<h2>Notes</h2><ul><li>A</li></ul>", "<details open>Why</details>"]
)
def test_notes_written_as_html_after_the_page_are_dropped(note):
    assert html_in(f"<html><body>a</body></html>\n{note}") == "<html><body>a</body></html>"


@pytest.mark.parametrize("between", ["Welcome back", "<p>Welcome</p>", "\nAnd the script:\n"])
def test_a_document_that_ends_twice_runs_to_its_second_end(between):
    page = f"<html><body><h1>a</h1></body></html>{between}<main>b</main>\n</body>\n</html>"
    assert html_in(f"{page}\nEnjoy!") == page
