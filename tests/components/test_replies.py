"""Finding a component in what a model or an agent says."""

import json

import pytest

from pytest_dcb.extract import component_file, html_in
from pytest_dcb.extract_component import Component, component_entries, component_of
from pytest_dcb.llm.messages import Reply
from pytest_dcb.sources.replies import parse_reply
from tests.components.conftest import CARD

SOURCES = [
    CARD,
    f"'use client'\n\nimport React, {{ useState }} from 'react'\nimport {{\n  Bell,\n}} from 'lucide-react'\n\n{CARD}",
    "// A card\ninterface Props { a: number }\nconst Card = () => (\n  <div>\n    <h1>Hi</h1>\n  </div>\n)\n\nexport default Card",
    "function Card() {\n  return <p>Hi</p>\n}\nexport { Card as default }",
    "const Card = () => <p>Hi</p>;\nexport default memo(Card);",
    "export default () => <p>Hi</p>",
    "export default function A() {\n  return (\n    <Analysis>\n      <p>Hi</p>\n    </Analysis>\n  )\n}\nfunction Analysis(p) {\n  return p.children\n}",
    f"const printed = `\n<!DOCTYPE html>\n<html><body><h1>Receipt</h1></body></html>`;\n{CARD}",
]
DRAFT = "export default function Draft() { return <p>Draft</p> }"
WRAPPERS = [
    "SOURCE",
    "\ufeffSOURCE\n",
    "```tsx\nSOURCE\n```",
    "```\nSOURCE",
    "Here is the `<Card>`, with an `export default`:\n\n```jsx title=Card.jsx\nSOURCE\n```\n\nRun:\n```sh\nnpm i\n```",
    "Sure! Here it is:\n\nSOURCE\n\nIt uses <div> and Tailwind (version 3).",
    f"<think>\n```tsx\n{DRAFT}\n```\n<!doctype html><html><body>Or this</body></html></think>\nSOURCE",
    "```tsx\nSOURCE\n```\nUse it so:\n```tsx\nimport Card from './Card'\n<Card />\n```",
    '<artifact type="application/vnd.react">\nSOURCE\n</artifact>',
]
PAGE = "<!doctype html><html><body><h1>Page</h1></body></html>"


@pytest.mark.parametrize("source", SOURCES)
def test_a_component_is_found_whatever_is_around_it(source):
    marked = Component(source).text
    answers = [wrapper.replace("SOURCE", source) for wrapper in WRAPPERS]
    for answer in [*answers, answers[4].replace("\n", "\r\n"), json.dumps({"notes": DRAFT, "code": source}), marked]:
        assert html_in(answer) == marked, answer
        assert parse_reply(Reply("done", answer)).text == marked, answer
    assert component_of(marked) == (source, "App.tsx")


@pytest.mark.parametrize(
    "answer",
    [f"```tsx\n{CARD}\n```\n```html\n{PAGE}\n```", f"{PAGE}\n\nOr in React:\n```tsx\n{CARD}\n```", f"{CARD}\n\n{PAGE}"],
)
def test_an_html_document_wins(answer):
    assert html_in(answer) == PAGE


@pytest.mark.parametrize("script", ["", '<script type="module" src="/src/main.tsx"></script>'])
def test_a_projects_empty_page_does_not_win(script):
    answer = (
        f'```html\n<!doctype html><html><body><div id="root"></div>{script}</body></html>\n```\n```tsx\n{CARD}\n```'
    )
    assert html_in(answer) == Component(CARD).text
    assert not component_of(html_in(answer + "\n```css\nh1 { color: red }\n```"))


@pytest.mark.parametrize("lead", ["", "Here it is:\n", "```html\n"])
@pytest.mark.parametrize(
    "page",
    [
        f'<!doctype html><html><body><script type="text/babel">\n{CARD}\n</script></body></html>',
        f"<!doctype html><html><body><pre>\n```tsx\nconst a = 1\n{CARD}\n```\n</pre></body></html>",
        f"<!doctype html><html><body><script>let a = '</think>'\n{CARD}\n</script></body></html>",
        f"<div><pre>\n{CARD}\n</pre></div>",
    ],
)
def test_a_page_that_holds_a_component_is_a_page(lead, page):
    assert not component_of(html_in(lead + page) or "")
    if "doctype" in page:
        assert parse_reply(Reply("done", lead + page)).text == page


@pytest.mark.parametrize(
    "answer",
    [
        "I would write `export default function App() { return <div/> }` for that.",
        "export default is how a module names its <App/>.",
        "```js\nexport default function config() { return {} }\n```",
        f"<think>\n{CARD}",
    ],
)
def test_a_mention_is_no_component(answer):
    assert not component_of(html_in(answer) or "")


def test_of_several_the_revision_is_taken_and_never_a_part():
    def chosen(*blocks):
        return component_of(html_in("\n".join(f"```tsx\n{block}\n```" for block in blocks))).source

    revised = CARD.replace("$85", "$95")
    app = f"import Card from './Card'\nexport default function App() {{ return <main>{'<Card />' * 40}</main> }}"
    assert chosen(CARD, revised, DRAFT) == revised
    assert chosen(app, CARD + "\n// More" * 60) == app


@pytest.mark.parametrize("opening", ["", "```tsx\n"])
@pytest.mark.parametrize("reopening", ["", "```tsx\n", "Here is the rest:\n```tsx\n"])
def test_a_component_that_was_cut_off_is_continued(opening, reopening):
    cut = parse_reply(Reply("cut", opening + CARD[:90]))
    closing = "\n```\nEnjoy!" if opening or reopening else ""
    for rest in (CARD[90:], CARD):
        assert parse_reply(Reply("done", reopening + rest + closing), cut.text).text == Component(CARD).text
    assert parse_reply(Reply("done", ""), cut.text).state == "failed"


def test_a_file_is_taken_whole_unless_it_is_a_reply():
    whole = f"@decorated\nclass A {{}}\n{CARD}\nconsole.log(1)"
    assert component_of(component_file(whole, "a.jsx")) == (whole, "a.jsx")
    assert component_of(component_file(f"Here:\r\n```tsx\r\n{CARD}\r\n```", "a.tsx")) == (CARD, "a.tsx")


def test_the_entry_point_is_the_app_or_page_nearest_the_top():
    assert component_entries(["src/main.tsx", "src/App.tsx", "src/ui/index.tsx"]) == ["src/App.tsx"]
    assert component_entries(["app/a/page.tsx", "app/page.tsx", "Chart.tsx"]) == ["app/page.tsx"]
    assert component_entries(["Budget.jsx", "ui/card.tsx", "data.ts"]) == ["Budget.jsx"]
