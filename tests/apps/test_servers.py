"""Running apps, local servers and CDNs. Every address here is a server of the test's own, on loopback."""

import gzip
import json
import logging

import httpx
import pytest

from pytest_dcb import api
from pytest_dcb.browser.blocked import repair_request
from pytest_dcb.browser.capture import Blocked
from pytest_dcb.run import load_run, save_run
from tests.apps.conftest import met, script
from tests.apps.node import ROUTE
from tests.project import criterion, design

TOKEN, PASSWORD = "tk4f9a27c1e8b3d6", "hunter22pw"
PAGE = design(price="<b id=price></b>")
JSON = {"content-type": "application/json"}


def price(value):
    return script(f"document.getElementById('price').textContent = '{value}'")


def rescored(project, result):
    """The first design of a run that was saved, and evaluated again from an empty store with nothing allowed."""
    save_run(result, project.path / "main.dcb")
    done = project.command("panel", "main.dcb", "--rescore", "--suite=suite", "--store=empty", "-o", "again.dcb")
    assert done.returncode == 0, done.stderr
    return load_run(project.path / "again.dcb").designs[0]


def test_an_app_is_frozen_with_its_data_and_without_its_secrets(serve, run, project, caplog):
    caplog.set_level(logging.DEBUG)
    app = serve()
    loads = f"""<!-- {TOKEN} --><script type=module>
      const sign = await (await fetch('{app.url}/api?part=sign&' + location.search.slice(1))).json();
      const amount = await (await fetch('/api', {{method: 'POST', body: 'amount'}})).json();
      price.textContent = sign + amount</script>"""
    app.answers = {
        f"/t0a?token={TOKEN}&pass=1": (302, {"location": f"/t0a/?token={TOKEN}", "set-cookie": "seen=1; Path=/"}, ""),
        f"/t0a/?token={TOKEN}": PAGE + loads,
        f"/api?part=sign&token={TOKEN}": (200, JSON, json.dumps("$")),
        "/apiamount": (200, JSON, "85"),
    }
    result = run(f"url:{app.url.replace('//', f'//me:{PASSWORD}@')}/{{brief}}?token={TOKEN}&pass=1")
    (first,) = result.designs_of["app"]
    assert met(first)["C01"]
    assert len(app.asked) == 4
    assert (app.asked[-1].headers["cookie"], app.asked[-1].headers["authorization"][:5]) == ("seen=1", "Basic")
    app.answers.clear()
    again = rescored(project, result)
    assert (again.digest, again.verdicts) == (first.digest, first.verdicts)
    saved = gzip.decompress((project.path / "main.dcb").read_bytes()).decode()
    gone = run(f"url:{app.url}/{TOKEN}/?token={TOKEN}").gaps[0]
    assert "status 404" in gone
    for secret in (TOKEN, PASSWORD):
        assert secret not in saved + repr(result) + caplog.text + gone


def test_keys_in_vites_environment_and_short_tokens_in_links_are_not_saved(serve, run):
    environment = json.dumps({"VITE_OPENAI_KEY": TOKEN, "VITE_PUBLISHABLE_KEY": "pk_test_12345678"})
    reads = """const answer = await fetch('/api?k=' + import.meta.env.VITE_OPENAI_KEY);
      if (import.meta.env.VITE_PUBLISHABLE_KEY.startsWith('pk_')) price.textContent = await answer.text()"""
    page = PAGE + "<a href='/?a=1&amp;token=sesame'>Home</a><script type=module src=/a.js></script>"
    app = serve({"/?token=sesame": page, "/a.js": script(f"import.meta.env = {environment};{reads}")})
    app.answers[f"/api?k={TOKEN}"] = "$85"
    result = run(f"url:{app.url}/?token=sesame")
    assert met(result.designs[0])["C01"]
    assert [secret for secret in (TOKEN, "sesame") if secret in repr(result)] == []


def test_an_allowed_api_that_is_down_is_never_a_score(serve, run):
    data = serve({"/price": (503, {}, "")})
    app = serve({"/": f"{design()}<script>fetch('{data.url}/price')</script>"})
    assert "status 503" in run(f"url:{app.url}", allow_host=["127.0.0.1"]).designs[0].reason


def test_what_steps_load_is_frozen_too(serve, run, project):
    steps = 'steps = [{ click = ["details"] }, { click = ["quote"] }]\n'
    project.suite(criteria=criterion("C01", "The price is $85.", "content", "critical", '{ shows = "$85" }') + steps)
    quote = PAGE + """<button onclick="import('/price.js')">Quote</button>"""
    app = serve({"/": design(price="") + "<a href=/more>Details</a>", "/more": quote, "/price.js": price("$85")})
    first = run(f"url:{app.url}")
    app.answers["/price.js"] = price("$1")
    changed = run(f"url:{app.url}").designs[0]
    assert [met(one)["C01"] for one in (first.designs[0], changed, rescored(project, first))] == [True, False, True]


def after_steps(project, steps):
    criteria = criterion("C01", "The price is $85.", "content", "critical", '{ shows = "$85" }')
    project.suite(criteria=f"{criteria}steps = [{steps}]\n")


def test_data_is_read_anew_after_a_step_has_changed_it(serve, run, project):
    after_steps(project, '{ click = ["raise"] }, { click = ["raise"] }')
    page = """<button id=up>Raise</button><script>
      const show = async () => price.textContent = '$' + (await fetch('/price')).headers.get('x-total-count');
      up.onclick = async () => { await fetch('/raise', {method: 'PATCH'}); show() }; show()</script>"""
    app = serve({"/": PAGE + page, "/raise": (200, JSON, "{}")})
    app.answers["/price"] = lambda: (200, {"x-total-count": 83 + sum(one.method == "PATCH" for one in app.asked)}, "")
    result = run(f"url:{app.url}")
    assert [met(one)["C01"] for one in (result.designs[0], rescored(project, result))] == [True, True]


def test_a_step_posts_a_form_and_follows_the_redirect(serve, run, project):
    after_steps(project, '{ fill = ["pet"], text = "Miso & co" }, { click = ["send"] }')
    form = "<form method=post action=/book><label>Pet <input name=pet></label><button>Send</button></form>"
    app = serve({"/": PAGE + form, "/done/": PAGE + "<script src=price.js></script>", "/done/price.js": price("$85")})
    app.answers["/bookpet=Miso+%26+co"] = 303, {"location": "/done/"}, ""
    assert met(run(f"url:{app.url}").designs[0])["C01"]
    app.answers["/done/"] = 500, {}, ""
    assert run(f"url:{app.url}").designs[0].status == "error"


def test_an_app_reaches_only_its_own_origin(serve, evaluator):
    other = serve()
    tries = f"""<img src={other.url}/a.png><img src=/moved.png><script>fetch('{other.url}/b'); fetch('/x', {{method: 'DELETE'}});
      fetch(location.origin + '/{other.url[5:]}/c'); new EventSource('{other.url}/d');
      new Worker(URL.createObjectURL(new Blob(["new WebSocket('ws{other.url[4:]}/e')"])))</script>"""
    away = 302, {"location": other.url}, ""
    app = serve({ROUTE: design() + tries, "/moved.png": away, f"/away{ROUTE}": away})
    assert f"--dcb-allow-host={other.url[7:]}" in evaluator.score(api.Url(app.url), "t0a").reason
    assert evaluator.score({"dist/index.html": design() + tries}, "t0a").critical == 1
    assert "redirects to another origin" in evaluator.score(api.Url(f"{app.url}/away"), "t0a").reason
    assert (other.asked, {request.method for request in app.asked}) == ([], {"GET"})


@pytest.mark.parametrize(
    ("answers", "reason"),
    [
        ({ROUTE: (500, {"content-type": "text/html"}, design())}, "answered with status 500"),
        ({ROUTE: (200, JSON, "{}")}, "not a page"),
        ({ROUTE: (302, {"location": "/login?next=a"}, ""), "/login?next=a": design()}, "its sign-in page"),
        ({ROUTE: design() + "<script>fetch('/api')</script>", "/api": (502, {}, "")}, "needs /api, which answered"),
        ({ROUTE: design() + "<script src=/a.js></script>", "/a.js": design()}, "which the app did not serve"),
    ],
)
def test_a_servers_failure_is_never_a_score(serve, evaluator, answers, reason):
    result = evaluator.score(api.Url(serve(answers).url), "t0a")
    assert (result.status, result.reward) == ("error", None)
    assert reason in result.reason


def test_an_address_is_never_taken_for_an_answer_or_quoted(evaluator, plan, serve):
    url = f"{serve().url}/?token={TOKEN}"
    with pytest.raises(api.UsageError, match=r"api\.Url"):
        evaluator.score(url, "t0a")
    for source in (url, f"url:{url[7:]}", f"url:{url}{{id}}"):
        with pytest.raises(api.UsageError) as refusal:
            plan(source)
        assert TOKEN not in str(refusal.value)


def test_an_allowed_local_server_is_never_stale(serve, project):
    local = serve()
    page, found = f"{PAGE}<script src={local.url}/app.js></script>", []
    with api.Evaluator(project.suite().path / "suite", store=project.store, allow_hosts="127.0.0.1") as evaluator:
        for value in ("$85", "$1"):
            local.answers["/app.js"] = price(value)
            found.append(evaluator.score(page, "t0a").critical)
    assert found == [1, 0]


def test_cdns_are_allowed_by_one_switch_and_pinned_in_the_saved_run(serve, run, project, monkeypatch):
    cdn = serve({"/kit": (302, {"location": "/kit@1"}, ""), "/kit@1": price("$85")})
    send = httpx.AsyncHTTPTransport.handle_async_request

    async def to_stand_in(_, request):
        async with httpx.AsyncHTTPTransport() as direct:
            response = await send(direct, httpx.Request("GET", cdn.url + request.url.path, headers=request.headers))
            await response.aread()
            return response

    monkeypatch.setattr(httpx.AsyncHTTPTransport, "handle_async_request", to_stand_in)
    others = "<img src=https://photos.invalid/a.png><script>fetch('https://unpkg.com/up', {method: 'POST'})</script>"
    project.write("cdn/t0a.html", f"{PAGE}<script src=https://unpkg.com/kit></script>{others}")
    assert run("dir:cdn").designs[0].reason.endswith("unpkg.com. Allow that with --dcb-allow-cdns")
    first, second = run("dir:cdn", allow_cdns=True), run("dir:cdn", allow_cdns=True)
    assert [(request.headers["host"], request.path) for request in cdn.asked] == [("unpkg.com", "/kit"), ("unpkg.com", "/kit@1")]  # fmt: skip
    assert met(first.designs[0])["C01"]
    assert rescored(project, second).verdicts == first.designs[0].verdicts


def test_the_prompt_follows_the_policy_on_cdns(run, project):
    prompts = []
    for allowed in (False, True):
        run("cmd:cat > prompt.txt", allow_cdns=allowed)
        prompts.append((project.path / "prompt.txt").read_text())
        with api.Evaluator(project.path / "suite", allow_cdns=allowed) as evaluator:
            assert evaluator.prompt("t0a") == prompts[-1]
    assert ["unpkg.com" in prompt for prompt in prompts] == [False, True]


def test_a_repair_follows_the_policy_on_cdns():
    request = Blocked("https://photos.invalid/a.png", "image")
    assert repair_request(request, cdns=False).endswith("which is blocked. Use no external asset.")
    assert "Load only from cdn.tailwindcss.com" in repair_request(request, cdns=True)
