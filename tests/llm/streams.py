"""One answer, as each provider would stream it. test_providers.py plays these through the official SDKs."""

import json
from dataclasses import dataclass


@dataclass
class Answer:
    html: str | None = None
    """Sent as a tool call."""
    text: str = ""
    stop: str = "done"
    """done, cut or refused; any other word is sent as the provider's own."""
    arguments: str | None = None
    tokens: tuple[int, int] = (1000, 2000)
    """With 100 cached and 500 of reasoning among them."""

    def __post_init__(self):
        if self.html is not None:
            whole = json.dumps({"html": self.html}, ensure_ascii=False)
            self.arguments = whole[:-2] if self.stop == "cut" else whole


def pieces(text):
    return [text[at : at + 97] for at in range(0, len(text or ""), 97)]


def chat(answer):
    def chunk(delta=None, finish=None, **rest):
        choices = [] if delta is None else [{"index": 0, "delta": delta, "finish_reason": finish}]
        return {"id": "c", "object": "chat.completion.chunk", "created": 1, "model": "m", "choices": choices, **rest}

    yield chunk({"role": "assistant", "reasoning_details": [{"type": "reasoning.text", "index": 0, "text": "Hm"}]})
    yield chunk({"reasoning_details": [{"type": "reasoning.text", "index": 0, "text": "m.", "signature": "SIGNED"}]})
    yield from (chunk({"refusal" if answer.stop == "refused" else "content": p}) for p in pieces(answer.text))
    if answer.arguments is not None:
        function = {"name": "submit_design", "arguments": ""}
        yield chunk({"tool_calls": [{"index": 0, "id": "CALL", "type": "function", "function": function}]})
        yield from (
            chunk({"tool_calls": [{"index": 0, "function": {"arguments": p}}]}) for p in pieces(answer.arguments)
        )
    reasons = {"done": "tool_calls" if answer.arguments else "stop", "cut": "length", "refused": "stop"}
    yield chunk({}, reasons.get(answer.stop, answer.stop))
    usage = {"prompt_tokens": answer.tokens[0], "completion_tokens": answer.tokens[1]}
    yield chunk(usage={**usage, "total_tokens": sum(answer.tokens), "prompt_tokens_details": {"cached_tokens": 100}})
    yield "[DONE]"


def responses(answer):
    items = [{"type": "reasoning", "id": "r", "summary": [], "encrypted_content": "SIGNED"}]
    if answer.text:
        part = {"type": "output_text", "text": answer.text, "annotations": []}
        part = {"type": "refusal", "refusal": answer.text} if answer.stop == "refused" else part
        items.append({"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": [part]})
    if answer.arguments is not None:
        call = {"id": "f", "call_id": "CALL", "name": "submit_design", "arguments": answer.arguments}
        items.append({"type": "function_call", **call})
    response = {"id": "resp", "object": "response", "created_at": 1, "model": "m", "output": []}
    yield {"type": "response.created", "response": {**response, "status": "in_progress"}}
    yield {"type": "keepalive"}
    for index, item in enumerate(items):
        place, calling = {"output_index": index, "item_id": item["id"]}, item["type"] == "function_call"
        yield {"type": "response.output_item.added", **place, "item": {**item, "arguments": ""} if calling else item}
        for piece in pieces(item.get("arguments")):
            yield {"type": "response.function_call_arguments.delta", **place, "delta": piece}
        yield {"type": "response.output_item.done", **place, "item": item}
    usage = {"input_tokens": answer.tokens[0], "output_tokens": answer.tokens[1]}
    usage |= {"input_tokens_details": {"cached_tokens": 100}, "output_tokens_details": {"reasoning_tokens": 500}}
    unsigned = [{name: value for name, value in item.items() if name != "encrypted_content"} for item in items]
    status = "completed" if answer.stop in ("done", "refused") else "incomplete"
    if status == "incomplete":
        response["incomplete_details"] = {"reason": "max_output_tokens" if answer.stop == "cut" else answer.stop}
    yield {"type": f"response.{status}", "response": {**response, "status": status, "output": unsigned, "usage": usage}}


def anthropic(answer):
    usage = {"input_tokens": answer.tokens[0] - 100, "cache_read_input_tokens": 100, "output_tokens": 1}
    message = {"id": "m", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
    yield {"type": "message_start", "message": message}
    yield {"type": "ping"}
    blocks = [({"type": "thinking", "thinking": "", "signature": ""}, "signature_delta", "signature", "SIGNED")]
    if answer.text:
        blocks.append(({"type": "text", "text": ""}, "text_delta", "text", answer.text))
    if answer.arguments is not None:
        call = {"type": "tool_use", "id": "CALL", "name": "submit_design", "input": {}}
        blocks.append((call, "input_json_delta", "partial_json", answer.arguments))
    for index, (block, kind, name, text) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield from (
            {"type": "content_block_delta", "index": index, "delta": {"type": kind, name: p}} for p in pieces(text)
        )
        yield {"type": "content_block_stop", "index": index}
    reasons = {"done": "tool_use" if answer.arguments else "end_turn", "cut": "max_tokens", "refused": "refusal"}
    usage = {"input_tokens": None, "output_tokens": answer.tokens[1]}
    yield {"type": "message_delta", "delta": {"stop_reason": reasons.get(answer.stop, answer.stop)}, "usage": usage}
    yield {"type": "message_stop"}


def gemini(answer):
    def chunk(parts, output, **rest):
        usage = {"promptTokenCount": answer.tokens[0], "cachedContentTokenCount": 100, "thoughtsTokenCount": 500}
        candidate = {"content": {"role": "model", "parts": parts}, **rest}
        return {"candidates": [candidate], "usageMetadata": {**usage, "candidatesTokenCount": output}}

    yield chunk([{"text": "<p>Only a thought</p>", "thought": True}], 0)
    # This API never sends a part of a call, so what is cut off can only be text.
    text = answer.html if answer.stop == "cut" and answer.html else answer.text
    yield from (chunk([{"text": piece}], 1) for piece in pieces(text))
    reason, parts = {"done": "STOP", "cut": "MAX_TOKENS", "refused": "SAFETY"}.get(answer.stop, answer.stop), []
    if answer.html is not None and answer.stop != "cut":
        call = {"id": "CALL", "name": "submit_design", "args": {"html": answer.html}}
        parts = [{"functionCall": call, "thoughtSignature": "SIGNEDAA"}]
    elif answer.html is None and answer.arguments:
        reason = "MALFORMED_FUNCTION_CALL"
    token = {"continuationToken": "VE9LRU4="} if reason == "CONTINUATION" else {}
    yield chunk(parts, answer.tokens[1] - 500, finishReason=reason, **token)


FORMATS = {"/chat/completions": chat, "/responses": responses, "/v1/messages": anthropic, "alt=sse": gemini}
