"""Criteria with steps, through the API and a real browser."""

import logging
import select

import pytest

from pytest_dcb import api
from tests.browser.test_isolation import listeners  # noqa: F401
from tests.project import META_VIEWPORT, design

SAY = "<p id=out></p><script>const say = (words) => out.append(words, ' ')</script>"
FORM = """<form onsubmit="event.preventDefault(); const f = Object.fromEntries(new FormData(this));
  setTimeout(() => say('Sent ' + Object.values(f).join(' ')), 1500)">
<p><label>Email <input name=e type=email required value=old></label>
<p><label>Day <input name=d type=date></label>
<p><label>Animal <select name=a><option>Cat<option>Guinea pig<option disabled>Horse</select></label>
<fieldset><legend>Reminder</legend><label><input type=radio name=r value=post checked>Post</label>
<label><input type=radio name=r value=sms>Text message</label></fieldset>
<p><label><input type=checkbox name=t value=terms checked> Terms</label>
<p>Vet <button type=button role=combobox aria-label=Vet onclick="vets.hidden = false">Anyone</button>
<input type=hidden name=v id=v></p>
<ul id=vets role=listbox hidden onclick="v.value = event.target.textContent; this.hidden = true">
<li role=option>Okafor</li><li role=option>Lindqvist</li></ul>
<div style="height:1500px"></div><button>Book</button></form>"""
BOOKING = [
    {"fill": "email", "text": "zoe@b.example"},
    {"fill": "day", "text": "2027-03-14"},
    {"choose": "animal", "text": "guinea pig"},
    {"choose": "reminder", "text": "text message"},
    {"choose": "terms"},
    {"choose": "vet", "text": "Lindqvist"},
    {"click": ["reserve", "book"]},
]


def page(body):
    return design() + SAY + body


def after(*steps, **check):
    return {"text": "It works.", "steps": [{"click": s} if isinstance(s, str) else s for s in steps], "check": check}


def verdicts(evaluator, design, *criteria, **display):
    result = evaluator.score(design, "A vet's screen.", criteria=criteria, **display)
    assert result.status == "ok", result.reason
    return list(result.verdicts.values())


@pytest.mark.parametrize("viewport", [None, "390x844"])
def test_a_form_is_filled_and_submitted(evaluator, viewport):
    sent = after(*BOOKING, shows="Sent zoe@b.example 2027-03-14 Guinea pig sms terms Lindqvist")
    (verdict,) = verdicts(evaluator, page(META_VIEWPORT + FORM), sent, viewport=viewport)
    assert verdict.met, verdict.evidence
    assert verdict.place is None


@pytest.mark.parametrize(("viewport", "pointer"), [(None, "mouse"), ("390x844", "touch")])
def test_input_is_trusted_and_reaches_a_zoomed_page(evaluator, viewport, pointer):
    body = """<div style="height:99px;overflow:auto;margin-left:700px"><div style="height:900px"></div>
    <button onclick="say(event.isTrusted + ' ' + event.pointerType)">Details</button></div>
    <input aria-label=Note onkeydown="say(event.isTrusted && event.key)" onchange="say('kept')">"""
    criterion = after("details", {"fill": "note", "text": "xy"}, shows=f"true {pointer} x y kept")
    (verdict,) = verdicts(evaluator, page(body), criterion, viewport=viewport)
    assert verdict.met, verdict.evidence


def test_a_failure_names_the_step_and_why(evaluator):
    body = """<button disabled>Pay</button><button>Pay later</button><a href=/basket>Basket</a>
    <div style="position:relative"><button>Share</button><i style="position:absolute;inset:0"></i></div>
    <button onclick="document.body.replaceChildren(); crash()">Reset</button>"""
    reasons = {
        'step 2, click "refund", failed: no visible control has that name. The controls are: Export': [
            "export",
            "refund",
        ],
        'the button "Pay" is disabled': ["pay"],
        'the button "Share" is covered': ["share"],
        "it leads to /basket, which is no page of the design": ["basket"],
        "the page is blank. It threw ReferenceError": ["reset"],
        "The options are: Cat, Guinea pig, Horse": [{"choose": "animal", "text": "dog"}],
        'the option "Horse" is disabled': [{"choose": "animal", "text": "horse"}],
    }
    found = verdicts(evaluator, page(body + FORM), *(after(*steps, lacks="unicorn") for steps in reasons.values()))
    for reason, verdict in zip(reasons, found, strict=True):
        assert not verdict.met
        assert reason in verdict.evidence


def test_the_same_steps_share_one_fresh_load_which_is_stored(evaluator, caplog):
    body = """<button onclick="say('Fee $40'); ask.showModal()">Details</button><button>Close</button>
    <dialog id=ask><button onclick="confirm('Sure?') && ask.close()">Close dialog</button></dialog>"""
    steps = ["details", "close"]
    criteria = [
        after(shows="$40"),
        after(*steps, shows="$40"),
        after(*steps, lacks="dialog"),
        after("export", shows="$40"),
    ]
    with caplog.at_level(logging.INFO, "pytest_dcb"):
        first, again = (verdicts(evaluator, page(body), *criteria) for _ in range(2))
    assert [verdict.met for verdict in first] == [False, True, True, False]
    assert first == again
    assert sum(message.startswith("loaded") for message in caplog.messages) == 3


def test_a_toast_counts_and_what_the_step_takes_away_does_not(evaluator):
    body = """<p id=old style="background:linear-gradient(#fff, #eee)">Draft copy</p>
    <button onclick="setTimeout(() => { old.remove(); say('Changes stored');
    setTimeout(() => out.replaceChildren(), 1800) }, 1200)">Save</button>"""
    checks = [{"shows": "Changes stored"}, {"shows": "Draft copy"}, {"lacks": "Draft copy"}]
    toast, old, gone = verdicts(evaluator, page(body), *(after("save", **check) for check in checks))
    assert (toast.met, old.met, gone.met) == (True, False, True)
    assert toast.evidence.startswith('for a moment after click "save"')


def test_routes_lazy_imports_and_links_to_the_designs_other_pages(evaluator):
    body = """<a href=#cost>Cost</a><a href="pay/?plan=gold" onclick="localStorage.pet = 'Biscuit'">Checkout</a>
    <script>onhashchange = async () => say((await import('./cost.js')).words)</script>"""
    files = {
        "index.html": page(body),
        "cost.js": "export const words = 'Total $120'",
        "pay/index.html": f"{SAY}<button onclick='say(localStorage.pet + location.search)'>Confirm</button>",
    }
    criteria = after("cost", shows="$120"), after("checkout", "confirm", shows="Biscuit?plan=gold")
    assert all(found := verdicts(evaluator, files, *criteria)), found
    assert not verdicts(evaluator, files | {"cost.js": "export const words = 'Total $99'"}, criteria[0])[0]


def test_a_hang_fails_its_criterion_alone(tmp_path):
    criteria = after("freeze", shows="$85"), after(shows="$85")
    with api.Evaluator(store=tmp_path, page_timeout=1) as evaluator:
        found = evaluator.score(page("<button onclick='for (;;);'>Freeze</button>"), "A vet's.", criteria=criteria)
    assert (found.status, found.verdicts["C01"].met, found.verdicts["C02"].met) == ("ok", False, True)
    assert 'step 1, click "freeze", failed: the page hangs' in found.verdicts["C01"].evidence


def test_a_click_opens_no_way_out(evaluator, listeners):  # noqa: F811
    body = """<iframe name=side hidden></iframe><form action=http://HOST/f method=post><button>Submit</button></form>
    <form action=http://HOST/t target=side><button>Frame</button></form>
    <form action=http://HOST/b target=_blank><button>Window</button></form>
    <button onclick="window.open('http://HOST/o'); navigator.sendBeacon('http://HOST/s'); fetch('http://HOST/x');
    new WebSocket('ws://HOST/w')">Sync</button><a href=http://HOST/a ping=http://HOST/p target=_blank>Partner</a>"""
    html = page(body.replace("HOST", "{}:{}".format(*listeners[0].getsockname())))
    criteria = after("submit", shows="$85"), after("frame", "window", "sync", "partner", shows="$85")
    form, link = verdicts(evaluator, html, *criteria)
    assert 'step 1, click "submit", failed: it leads to another site' in form.evidence
    assert 'step 4, click "partner", failed: it leads to another site' in link.evidence
    assert select.select(listeners, [], [], 0.2)[0] == []


def test_an_error_page_after_a_step_meets_only_what_it_shows(evaluator):
    body = """<button onclick="document.body.innerHTML = '<h1>Something went wrong</h1>'">Pay</button>"""
    checks = [{"lacks": "Unpaid"}, {"craft": "intact"}, {"shows": "went wrong"}]
    found = verdicts(evaluator, page(body), *(after("pay", **check) for check in checks))
    assert [verdict.met for verdict in found[:3]] == [False, False, True]
    assert 'after click "pay": the page is an error page' in found[0].evidence


def test_a_label_that_touches_its_field_still_names_it(evaluator):
    body = """<p><label>Animal<select onchange="say('Picked')"><option>Cat<option>Dog</select></label>
    <p><label>Owner<input value=Zoe style="padding:0;border:0" oninput="say('Typed')"></label>"""
    steps = {"choose": "animal", "text": "dog"}, {"fill": "owner", "text": "Ada"}
    criteria = after(field="animal"), after(field="owner"), after(shows="Cat"), after(*steps, shows="Picked Typed")
    assert all(found := verdicts(evaluator, page(body), *criteria)), found
