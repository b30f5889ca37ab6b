"""Each batch API, beside the provider's own SDK."""

import json
import re

import pytest

from pytest_dcb.llm.endpoint import Parameters
from pytest_dcb.llm.messages import Request
from pytest_dcb.sources.hosted import TOOL
from tests.batches.conftest import PROVIDERS
from tests.batches.stand_in import DROP, Batch
from tests.llm.stand_in import KEY
from tests.llm.streams import Answer
from tests.llm.test_providers import HTML, IMAGE, OPENING, SCHEMA, gemini_request, spelled_alike


def through_openai(url, id, label, body):
    import openai

    client = openai.OpenAI(base_url=url)
    line = {"custom_id": id, "method": "POST", "url": "/v1/responses", "body": body}
    file = client.files.create(
        file=("lines.jsonl", json.dumps(line).encode()),
        purpose="batch",
        expires_after={"anchor": "created_at", "seconds": 3 * 24 * 3600},
    )
    made = client.batches.create(
        input_file_id=file.id, endpoint="/v1/responses", completion_window="24h", metadata={"name": label}
    )
    assert made.id in [batch.id for batch in client.batches.list(limit=100)]
    batch = openai.types.Batch.model_validate(client.batches.retrieve(made.id).to_dict())
    result = json.loads(client.files.content(batch.output_file_id).content)
    client.files.delete(file.id)
    response = openai.types.responses.Response.construct(**result["response"]["body"])
    return response.output_text, json.loads(response.output[-1].arguments), response.usage.output_tokens


def through_anthropic(url, id, label, body):
    import anthropic

    batches = anthropic.Anthropic(base_url=url).messages.batches
    made = batches.create(requests=[{"custom_id": id, "params": body}])
    assert made.id in [batch.id for batch in batches.list(limit=100)]
    (line,) = batches.results(made.id)
    message = anthropic.types.Message.model_validate(line.result.message.to_dict())
    return message.content[1].text, message.content[2].input, message.usage.output_tokens


def through_gemini(url, id, label, body):
    from google import genai
    from google.genai import types

    contents, config = gemini_request()
    line = types.InlinedRequest(contents=contents, config=config, metadata={"key": id})
    with genai.Client(api_key=KEY, vertexai=False, http_options={"base_url": url, "api_version": "v1beta"}) as client:
        made = client.batches.create(model="made-up", src=[line], config={"display_name": label})
        assert label in [batch.display_name for batch in client.batches.list(config={"page_size": 100})]
        batch = client.batches.get(name=made.name)
    assert batch.state == types.JobState.JOB_STATE_SUCCEEDED
    response = batch.dest.inlined_responses[0].response
    parts, usage = [part for part in response.candidates[0].content.parts if not part.thought], response.usage_metadata
    return parts[0].text, parts[-1].function_call.args, usage.candidates_token_count + usage.thoughts_token_count


def comparable(calls):
    """The different calls that were made, without the ids that the server chose."""

    def plain(call):
        body = {**call.body, "file": json.loads(call.body["file"])} if "file" in call.body else call.body
        text = json.dumps([call.path, spelled_alike(body)], sort_keys=True)
        return re.sub(r"(?<=[_/-])[0-9a-f]{32}|(?<=batch)[0-9a-f]{32}", "ID", text)

    return {plain(call) for call in calls}


@pytest.mark.parametrize("provider", PROVIDERS)
def test_the_calls_and_the_reply_are_those_of_the_sdk_and_of_a_stream(server, ask, provider, monkeypatch):
    server.says(Answer(HTML, "Here."))
    request = Request(OPENING, "Be bold.", [IMAGE], TOOL, SCHEMA)
    options = {"request": request, "parameters": Parameters(effort="high", max_output_tokens=9000)}
    (reply,) = ask(provider, **options)
    assert ask.leftovers() == []
    assert server.files == {}

    # The first question is stored, so only the second is sent. Its body is checked in tests/llm/test_providers.py.
    streamed = ask(provider, 2, batch=False, **options)[1]
    assert server.lines[0].body == {name: v for name, v in server.requests[0].body.items() if name != "stream"}
    assert (reply.stop, reply.text, json.loads(reply.arguments)) == ("done", "Here.", {"html": HTML})
    assert (reply.turn, reply.usage) == (streamed.turn, streamed.usage)
    assert (reply.cost.dollars, streamed.cost.dollars) == (1, 2)

    # With its id lost, and behind a page of newer batches, a batch takes every call that we know.
    def lose_it(_):
        server.batches += [Batch(provider, dict.fromkeys("ab"), {"input_file_id": "other"}) for _ in range(2)]
        return DROP

    server.batches.clear()
    server.calls.clear()
    server.hooks["created"] = lose_it
    assert ask(provider, 3, **options)[2] == reply
    ours, batch = server.calls[:], server.batches[0]
    server.batches.clear()
    server.calls.clear()
    server.hooks["created"] = lambda name: lose_it(name) and None
    ((id, line),) = batch.lines.items()
    read = globals()[f"through_{provider}"](server.url, id, f"pytest-dcb-{id.split('-')[0]}", line.body)
    assert read == ("Here.", {"html": HTML}, reply.usage.output)
    assert comparable(ours) == comparable(server.calls)
    for name in ("authorization", "x-goog-api-key", "anthropic-version"):
        assert {call.headers.get(name) for call in ours} == {server.requests[0].headers.get(name)}
