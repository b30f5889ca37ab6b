"""Chat Completions, as OpenRouter, Ollama, vLLM, llama.cpp and `transformers serve` speak it."""

import json
from collections import defaultdict
from typing import Any

from pytest_dcb.llm.endpoint import Endpoint
from pytest_dcb.llm.failures import error_from
from pytest_dcb.llm.messages import Ask, Json, Reply, Usage
from pytest_dcb.llm.wires.base import JPEG, Wire, count, present

_TEXTS = ("content", "refusal", "reasoning", "reasoning_content")


class Chat(Wire):
    stops = {
        **dict.fromkeys(["stop", "tool_calls", "function_call", "eos", "eos_token", "end_turn", "tool_use"], "done"),
        **dict.fromkeys(["length", "max_tokens", "model_length"], "cut"),
        "content_filter": "refused",
    }

    def __init__(self, endpoint: Endpoint, ask: Ask) -> None:
        super().__init__(endpoint, ask)
        self._texts: dict[str, list[str]] = defaultdict(list)
        self._calls: dict[int, Json] = {}
        self._arguments: dict[int, list[str]] = defaultdict(list)
        self._reasoning: list[Json] = []

    def path(self) -> str:
        return "/chat/completions"

    def fields(self) -> Json:
        ask, effort, routed = self.ask, self.parameters.effort, self.endpoint.provider == "openrouter"
        schema = {"name": "answer", "schema": ask.schema, "strict": True}
        return present(
            model=self.endpoint.model,
            messages=[self.plain_turn("system", self.system)] * bool(self.system) + self.history(),
            stream=True,
            stream_options={"include_usage": True},
            max_tokens=self.endpoint.output_cap,
            temperature=self.parameters.temperature,
            top_p=self.parameters.top_p,
            reasoning=present(effort=effort) if routed else None,
            reasoning_effort=None if routed else effort,
            tools=ask.tool and [{"type": "function", "function": vars(ask.tool)}],
            response_format=ask.schema and {"type": "json_schema", "json_schema": schema},
        )

    def opening(self, images: list[str]) -> Json:
        parts: list[Json] = [{"type": "image_url", "image_url": {"url": f"data:{JPEG};base64,{i}"}} for i in images]
        prompt = self.ask.prompt
        return {"role": "user", "content": [*parts, {"type": "text", "text": prompt}] if parts else prompt}

    def replay(self, turn: Any, feedback: str) -> list[Json]:
        calls = turn.get("tool_calls", [])
        results = [{"role": "tool", "tool_call_id": call["id"], "content": feedback} for call in calls]
        return [turn, *(results or [self.plain_turn("user", feedback)])]

    def feed(self, event: Json) -> None:
        if usage := event.get("usage"):
            details = usage.get("prompt_tokens_details")
            tokens = count(usage, "prompt_tokens"), count(usage, "completion_tokens")
            # With a key of the user's own behind it, OpenRouter's figure is only its fee.
            charged = usage.get("cost") if self.endpoint.provider == "openrouter" and not usage.get("is_byok") else None
            cached = count(details, "cached_tokens"), count(details, "cache_write_tokens")
            self.usage = Usage(*tokens, *cached, None if charged is None else float(charged))
        for choice in (event.get("choices") or [])[:1]:
            if choice.get("error") or choice.get("finish_reason") in ("error", "abort"):
                raise error_from(choice.get("error") or "the server gave the answer up")
            self.reason = choice.get("finish_reason") or self.reason
            self._add(choice.get("delta") or choice.get("message") or {})

    def _add(self, delta: Json) -> None:
        for name in _TEXTS:
            value = delta.get(name) or []
            self._texts[name] += [value] if isinstance(value, str) else [part.get("text", "") for part in value]
        for piece in delta.get("reasoning_details") or []:
            last = self._reasoning[-1] if self._reasoning else {}
            if "data" in piece or any(piece.get(name) != last.get(name) for name in ("type", "index")) or not last:
                self._reasoning.append(dict(piece))
            else:
                joined = {name: (last.get(name) or "") + (piece.get(name) or "") for name in ("text", "summary")}
                last.update(present(**{**piece, **joined}))
        for position, piece in enumerate(delta.get("tool_calls") or []):
            index, function = piece.pop("index", None) or position, piece.pop("function", None) or {}
            call = self._calls.setdefault(index, {"id": f"call_{index}", "type": "function", "function": {}})
            call.update(present(**piece))
            call["function"].update(present(name=function.get("name")))
            arguments = function.get("arguments") or ""
            self._arguments[index].append(arguments if isinstance(arguments, str) else json.dumps(arguments))

    def reply(self) -> Reply:
        texts = {name: "".join(self._texts[name]) for name in _TEXTS}
        for index, call in self._calls.items():
            call["function"]["arguments"] = "".join(self._arguments[index])
        calls = list(self._calls.values())
        turn = {"role": "assistant", "content": ""}
        turn |= present(**texts, tool_calls=calls, reasoning_details=self._reasoning)
        if texts["refusal"]:
            return self.finish(turn, [texts["refusal"]], [], "refused")
        # vLLM can report a call that the cap cut off as finished.
        capped = self.reason == "tool_calls" and self.usage and self.usage.output == self.endpoint.output_cap
        arguments = [call["function"]["arguments"] for call in calls]
        return self.finish(turn, [texts["content"]], arguments, "cut" if capped else None)
