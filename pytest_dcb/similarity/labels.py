"""Names a segment for reports, such as "sidebar" or "grid of cards", from its geometry alone."""

from collections import Counter

from pytest_dcb.similarity.marks import Kind, Node


def label_of(node: Node, page: Node) -> str:
    parts = [child for child in node.children if child.kind is not Kind.RULE] or node.children
    if node is page:
        return "page with a sidebar" if any(_is_sidebar(part, page) for part in parts) else "page"
    if node.overlay:
        return "floating bar" if node.height < 120 else "overlay"
    if _is_sidebar(node, page):
        return "sidebar"
    if node.top < 40 and node.height < 110 and node.width > page.width / 2:
        return "top bar"
    return _row_label(node, parts) if node.across else _stack_label(node, parts, page)


def _is_sidebar(node: Node, page: Node) -> bool:
    at_side = node.left < 40 or node.right > page.width - 8
    is_narrow = node.width < min(340, page.width / 2)
    return at_side and is_narrow and node.top < 120 and node.height > 400 and bool(node.children)


def _cards(node: Node) -> int:
    return sum(child.kind is Kind.PANEL and child.alike > 1 for child in node.children) if node.across else 0


def _row_label(node: Node, parts: list[Node]) -> str:
    kinds = Counter(part.kind for part in parts)
    if _cards(node) > 1 and kinds[Kind.PANEL] == len(parts):
        return f"row of {len(parts)} cards"
    if kinds[Kind.BAR] > 3:
        return "bar chart"
    if node.alike > 2 and node.height < 140:
        return "table row" if len(parts) > 3 else "list item"
    if node.height < 90:
        return "row of controls" if kinds[Kind.CONTROL] > 1 else "header row" if len(parts) < 4 else "row of items"
    columns = [part for part in parts if part.width > node.width / 10]
    if len(columns) == 2:
        return "text beside a picture" if kinds[Kind.MEDIA] else "two columns"
    return f"{len(columns)} columns" if len(columns) > 2 else "card" if node.kind is Kind.PANEL else "row of items"


def _stack_label(node: Node, parts: list[Node], page: Node) -> str:
    kinds = Counter(part.kind for part in parts)
    repeated = max(parts, key=lambda part: part.alike * (part.height + 24) * (part.alike > 1))
    if repeated.alike * (repeated.height + 24) > node.height / 3 and repeated.kind is not Kind.TEXT:
        if repeated.alike > 1 and _cards(repeated) > 1:
            return "grid of cards"
        if repeated.alike > 2 and repeated.kind is not Kind.CONTROL:
            if repeated.across and len(repeated.children) > 3 and repeated.height < 90:
                return "table of rows"
            return "stack of cards" if repeated.kind is Kind.PANEL else "list of rows"
    fields = [c for part in parts for c in (part, *part.children) if c.kind is Kind.CONTROL and c.width > 180]
    if len(fields) > 2:
        return "form"
    if kinds[Kind.TEXT] == len(parts) and node.kind is Kind.GROUP:
        return "block of text"
    noun = "section" if node.width > 0.7 * page.width else "card" if node.kind is Kind.PANEL else "column"
    pictured = any(part.kind is Kind.MEDIA and part.height > node.height / 4 for part in parts)
    return f"{noun} with a picture" if pictured else noun
