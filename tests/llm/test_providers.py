"""Each wire format, beside the provider's own SDK."""

import base64
import json

import pytest

from pytest_dcb.llm.endpoint import Parameters
from pytest_dcb.llm.messages import Request, Usage
from pytest_dcb.sources.hosted import TOOL
from tests.llm.stand_in import KEY, Status, Stream
from tests.llm.streams import Answer

WIRES = ["openai", "anthropic", "gemini", "compatible"]
HTML = '<!doctype html><p title="a\\b">Café \u2028 😀\n' + "row " * 80 + "</p></html>"
SCHEMA = {"type": "object", "properties": {}, "required": [], "additionalProperties": False}
IMAGE = b"an image"
BASE64 = base64.b64encode(IMAGE).decode()
OPENING = "Design it."


def through_responses(url):
    import openai

    image = {"type": "input_image", "image_url": f"data:image/jpeg;base64,{BASE64}", "detail": "high"}
    stream = openai.OpenAI(base_url=url).responses.create(
        model="made-up",
        instructions="Be bold.",
        input=[{"role": "user", "content": [image, {"type": "input_text", "text": OPENING}]}],
        tools=[{"type": "function", **vars(TOOL), "strict": True}],
        text={"format": {"type": "json_schema", "name": "answer", "schema": SCHEMA, "strict": True}},
        reasoning={"effort": "high"},
        max_output_tokens=9000,
        store=False,
        stream=True,
    )
    final = list(stream)[-1].response
    usage = final.usage.input_tokens, final.usage.output_tokens, final.usage.input_tokens_details.cached_tokens
    return final.output_text, json.loads(final.output[-1].arguments), Usage(*usage)


def through_chat(url):
    import openai

    image = {"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{BASE64}"}}
    with openai.OpenAI(base_url=url).chat.completions.stream(
        model="made-up",
        messages=[
            {"role": "system", "content": "Be bold."},
            {"role": "user", "content": [image, {"type": "text", "text": OPENING}]},
        ],
        tools=[{"type": "function", "function": vars(TOOL)}],
        response_format={"type": "json_schema", "json_schema": {"name": "answer", "schema": SCHEMA, "strict": True}},
        reasoning_effort="high",
        max_tokens=9000,
        stream_options={"include_usage": True},
    ) as stream:
        final = stream.get_final_completion()
    message, usage = final.choices[0].message, final.usage
    counts = usage.prompt_tokens, usage.completion_tokens, usage.prompt_tokens_details.cached_tokens
    return message.content, json.loads(message.tool_calls[0].function.arguments), Usage(*counts)


def through_anthropic(url):
    import anthropic

    image = {"type": "image", "source": {"type": "base64", "media_type": "image/jpeg", "data": BASE64}}
    tool = {"name": TOOL.name, "description": TOOL.description, "input_schema": TOOL.parameters}
    with anthropic.Anthropic(base_url=url).messages.stream(
        model="made-up",
        system="Be bold.",
        messages=[{"role": "user", "content": [image, {"type": "text", "text": OPENING}]}],
        tools=[{**tool, "eager_input_streaming": True}],
        thinking={"type": "adaptive"},
        output_config={"effort": "high", "format": {"type": "json_schema", "schema": SCHEMA}},
        max_tokens=9000,
    ) as stream:
        final = stream.get_final_message()
    cached = final.usage.cache_read_input_tokens
    usage = Usage(final.usage.input_tokens + cached, final.usage.output_tokens, cached)
    return final.content[1].text, final.content[2].input, usage


def gemini_request():
    """The contents and the configuration, in the SDK's types."""
    from google.genai import types

    function = {"name": TOOL.name, "description": TOOL.description, "parameters_json_schema": TOOL.parameters}
    config = types.GenerateContentConfig(
        system_instruction=types.Content(parts=[types.Part(text="Be bold.")]),
        tools=[types.Tool(function_declarations=[function])],
        thinking_config=types.ThinkingConfig(thinking_level="HIGH"),
        response_mime_type="application/json",
        response_json_schema=SCHEMA,
        max_output_tokens=9000,
    )
    contents = [types.Part.from_bytes(data=IMAGE, mime_type="image/jpeg"), OPENING]
    return contents, config


def through_gemini(url):
    from google import genai

    contents, config = gemini_request()
    with genai.Client(api_key=KEY, vertexai=False, http_options={"base_url": url, "api_version": "v1beta"}) as client:
        chunks = list(client.models.generate_content_stream(model="made-up", contents=contents, config=config))
    parts = [part for chunk in chunks for part in chunk.candidates[0].content.parts if not part.thought]
    usage = chunks[-1].usage_metadata
    output = usage.candidates_token_count + usage.thoughts_token_count
    counts = Usage(usage.prompt_token_count, output, usage.cached_content_token_count)
    return "".join(part.text or "" for part in parts), parts[-1].function_call.args, counts


def spelled_alike(body):
    """Google's API takes a field in either case, and its SDK mixes them."""
    return json.loads(json.dumps(body).lower().replace("_", ""))


@pytest.mark.parametrize(
    ("provider", "through_sdk"),
    list(zip(WIRES, [through_responses, through_anthropic, through_gemini, through_chat], strict=True)),
)
def test_the_official_sdk_sends_the_same_request_and_reads_the_same_answer(server, ask, provider, through_sdk):
    server.says(Answer(HTML, "Here it is."))
    question = Request(OPENING, "Be bold.", [IMAGE], TOOL, SCHEMA)
    reply = ask(provider, question, Parameters(effort="high", max_output_tokens=9000))
    expected = ("Here it is.", {"html": HTML}, Usage(1000, 2000, 100))
    assert (reply.text, json.loads(reply.arguments), reply.usage) == through_sdk(server.url) == expected
    ours, theirs = server.requests
    assert ours.path == theirs.path
    assert ours.body == theirs.body or (provider == "gemini" and spelled_alike(ours.body) == spelled_alike(theirs.body))
    for name in ("authorization", "x-goog-api-key", "anthropic-version"):
        assert ours.headers.get(name) == theirs.headers.get(name)


@pytest.mark.parametrize("provider", WIRES)
def test_no_sampling_is_sent_and_no_tool_is_forced(server, ask, provider):
    server.says(Answer(HTML))
    ask(provider)
    for word in ("temperature", "top_p", "topP", "tool_choice", "toolConfig", "effort", "thinking", "null"):
        assert word not in server.requests[0].text


@pytest.mark.parametrize("provider", WIRES)
def test_a_turn_goes_back_with_its_signature_and_its_call_answered(server, ask, provider):
    server.says(Answer(HTML))
    ask(provider, Request(OPENING, tool=TOOL, exchanges=[(ask(provider), "It threw.")]))
    first, second = server.requests
    name = next(name for name in ("input", "messages", "contents") if name in first.body)
    assert second.body[name][0] == first.body[name][0]
    assert "SIGNED" in json.dumps(second.body[name][1])
    assert all(word in json.dumps(second.body[name][-1]) for word in ("CALL", "It threw."))
    assert {**second.body, name: None} == {**first.body, name: None}


@pytest.mark.parametrize(
    ("provider", "reason", "stop"),
    [
        *((provider, stop, stop) for provider in WIRES for stop in ("cut", "refused")),
        ("openai", "content_filter", "refused"),
        ("compatible", "content_filter", "refused"),
        ("anthropic", "model_context_window_exceeded", "cut"),
        ("anthropic", "schema_enforcement_failed", "malformed"),
        *(("gemini", reason, "refused") for reason in ("RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII")),
        *(("gemini", reason, "malformed") for reason in ("MALFORMED_FUNCTION_CALL", "MALFORMED_RESPONSE")),
        ("gemini", "UNEXPECTED_TOOL_CALL", "malformed"),
    ],
)
def test_stop_reasons(server, ask, provider, reason, stop):
    server.says(Answer(text="No.", stop=reason))
    assert ask(provider).stop == stop


def test_gemini_blocks_a_prompt_without_a_candidate(server, ask):
    server.says(Stream([{"promptFeedback": {"blockReason": "OTHER"}}]))
    assert ask("gemini").stop == "refused"


@pytest.mark.parametrize(
    ("provider", "reason", "sent"), [("gemini", "CONTINUATION", "VE9LRU4="), ("anthropic", "pause_turn", "One, ")]
)
def test_a_paused_answer_is_resumed_and_billed_twice(server, ask, provider, reason, sent):
    server.says(Answer(text="One, ", stop=reason), Answer(text="two."))
    reply = ask(provider)
    assert (reply.stop, reply.text, reply.cost.output_tokens) == ("done", "One, two.", 4000)
    assert sent in server.requests[1].text


def test_a_call_that_fills_the_cap_is_cut_whatever_vllm_says(server, ask):
    server.says(Answer(HTML))
    assert ask("compatible", parameters=Parameters(max_output_tokens=2000)).stop == "cut"


def choice(finish=None, **delta):
    return {"choices": [{"delta": delta, "finish_reason": finish}]}


WHOLE_CALL = [{"function": {"name": "submit_design", "arguments": {"html": HTML}}}]


@pytest.mark.parametrize(
    "reply",
    [
        Stream([b": OPENROUTER PROCESSING\n\n", b":\n\n", "ping", {"new": 1}, choice("stop", tool_calls=WHOLE_CALL)]),
        Stream([choice(tool_calls=WHOLE_CALL, content=None), choice("tool_calls")], drop=True),
        Status(200, {"choices": [{"message": {"tool_calls": WHOLE_CALL}, "finish_reason": "tool_calls"}]}),
    ],
    ids=["comments, and no end marker", "dropped after the end", "not streamed"],
)
def test_compatible_servers_are_read_liberally(server, ask, reply):
    server.says(reply)
    answer = ask("compatible")
    assert (json.loads(answer.arguments), answer.cost.dollars, len(server.requests)) == ({"html": HTML}, None, 1)


def piece(arguments, **name):
    return {"index": 0, "function": {**name, "arguments": arguments}}


SHORT, LONG = (json.dumps({"html": html}) for html in ("<p>", HTML))


@pytest.mark.parametrize(
    "chunks",
    [
        [[piece(LONG[:9], name="submit_design"), piece(LONG[9:20])], [piece(LONG[20:])]],
        [[piece(SHORT, name="submit_design")], [piece(LONG, name="submit_design")]],
        [[piece(SHORT, name="submit_design"), piece(LONG, name="submit_design")]],
        [[piece(part, name="submit_design")] for part in (LONG[:9], LONG[9:], "")],
    ],
    ids=["two pieces in a chunk", "two calls at one index", "both in one chunk", "the name on every piece"],
)
def test_a_calls_pieces_are_joined_however_they_are_sent(server, ask, chunks):
    server.says(Stream([*(choice(tool_calls=pieces) for pieces in chunks), choice("tool_calls")]))
    assert ask("compatible").arguments == LONG


def test_reasoning_that_only_the_total_counts_is_output(server, ask):
    usage = {"prompt_tokens": 10, "completion_tokens": 100, "total_tokens": 5110}
    server.says(Stream([choice("stop", content="x"), {"choices": [], "usage": usage}]))
    assert ask("compatible").cost.output_tokens == 5100


def test_a_character_split_between_chunks_is_joined_and_a_half_is_replaced(server, ask):
    server.says(Stream([json.dumps(choice(content="\ud83d")), json.dumps(choice("stop", content="\ude00 \ud83d"))]))
    assert ask("compatible").text == "😀 \ufffd"


def test_an_event_of_megabytes_is_read(server, ask):
    server.says(Answer(HTML * 6000))
    assert json.loads(ask("gemini").arguments) == {"html": HTML * 6000}


def test_openrouter_has_its_own_effort_field_and_says_what_it_charged(server, ask):
    server.says(Stream([choice("stop", content="x"), {"choices": [], "usage": {"prompt_tokens": 1, "cost": 0.25}}]))
    assert ask("openrouter", parameters=Parameters(effort="low")).cost.dollars == 0.25
    assert server.requests[0].body["reasoning"] == {"effort": "low"}


def test_extra_fields_merge_and_refused_ones_can_be_left_out(server, ask):
    server.says(Answer(HTML))
    ask("gemini", parameters=Parameters(temperature=0, extra={"generationConfig": {"seed": 4}}))
    ask("compatible", parameters=Parameters(omit=["stream_options"]))
    assert server.requests[0].body["generationConfig"] == {"maxOutputTokens": 64000, "temperature": 0, "seed": 4}
    assert "stream_options" not in server.requests[1].body


def test_which_key_is_sent(server, ask, monkeypatch):
    server.says(Answer(HTML))
    monkeypatch.setenv("GOOGLE_API_KEY", " the-winner\r\n")
    monkeypatch.delenv("DCB_API_KEY")
    ask("gemini")
    ask("compatible")
    assert server.requests[0].headers["x-goog-api-key"] == "the-winner"
    assert "authorization" not in server.requests[1].headers
