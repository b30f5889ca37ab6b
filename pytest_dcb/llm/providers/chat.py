"""Chat Completions, as OpenRouter, Ollama, vLLM, llama.cpp and `transformers serve` speak it."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from pytest_dcb.llm.endpoint import Endpoint
from pytest_dcb.llm.failures import RequestError, error_from
from pytest_dcb.llm.messages import Json, Reply, Request, Usage
from pytest_dcb.llm.providers.base import JPEG, Adapter, count, present

_TEXTS = ("content", "refusal", "reasoning", "reasoning_content")


@dataclass
class _Call:
    fields: Json
    pieces: list[str] = field(default_factory=list)
    """The fragments of its JSON arguments, as they were streamed."""

    @property
    def whole(self) -> bool:
        try:
            return self.pieces[-1].rstrip().endswith("}") and isinstance(json.loads("".join(self.pieces)), dict)
        except ValueError:
            return False


class Chat(Adapter):
    stops = {
        **dict.fromkeys(["stop", "tool_calls", "function_call", "eos", "eos_token", "end_turn", "tool_use"], "done"),
        **dict.fromkeys(["length", "max_tokens", "model_length"], "cut"),
        "content_filter": "refused",
    }
    # OpenAI's reasoning models ask for the cap under its newer name, which Ollama would ignore.
    dispensable = {"max_tokens": r"(?i)\buse \W?max_completion_tokens", "stream_options": "stream_options"}

    def __init__(self, endpoint: Endpoint, ask: Request) -> None:
        super().__init__(endpoint, ask)
        self._texts: dict[str, list[str]] = defaultdict(list)
        self._calls: list[_Call] = []
        self._latest: dict[int, _Call] = {}
        """The latest tool call at each index that the server used."""
        self._reasoning: list[Json] = []
        self._ollama_failed = False

    def path(self) -> str:
        return "/chat/completions"

    def fields(self) -> Json:
        ask, effort, routed = self.ask, self.parameters.effort, self.endpoint.provider == "openrouter"
        schema = {"name": "answer", "schema": ask.schema, "strict": True}
        system = [self.plain_turn("system", self.system)] if self.system else []
        return present(
            model=self.endpoint.model,
            messages=system + self.history(),
            stream=True,
            stream_options={"include_usage": True},
            max_tokens=self.endpoint.output_cap,
            max_completion_tokens=self.endpoint.output_cap if "max_tokens" in self.unsupported else None,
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
        # Ollama turns an error in mid-stream into a last chunk that is empty, down to the model's name.
        is_ollama = self.endpoint.provider == "ollama" or event.get("system_fingerprint") == "fp_ollama"
        self._ollama_failed = is_ollama and event.get("model") == ""
        if usage := event.get("usage"):
            details = usage.get("prompt_tokens_details")
            # Some servers leave reasoning out of the completion's tokens, and bill it all the same.
            given = count(usage, "prompt_tokens")
            tokens = given, max(count(usage, "completion_tokens"), given and count(usage, "total_tokens") - given)
            # With a key of the user's own behind it, OpenRouter's figure is only its fee.
            charged = usage.get("cost") if self.endpoint.provider == "openrouter" and not usage.get("is_byok") else None
            cached = count(details, "cached_tokens"), count(details, "cache_write_tokens")
            self.usage = Usage(*tokens, *cached, None if charged is None else float(charged))
        if choices := event.get("choices"):
            choice = choices[0]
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
            self._add_to_call(position if (index := piece.pop("index", None)) is None else index, piece)

    def _add_to_call(self, index: int, piece: Json) -> None:
        function = piece.pop("function", None) or {}
        name, arguments = function.get("name"), function.get("arguments") or ""
        # Some servers give every call the index 0, and some repeat the name on every piece.
        if index not in self._latest or (name and arguments and self._latest[index].whole):
            self._latest[index] = _Call({"id": f"call_{len(self._calls)}", "type": "function", "function": {}})
            self._calls.append(self._latest[index])
        call = self._latest[index]
        call.fields.update(present(**piece))
        call.fields["function"].update(present(name=name))
        call.pieces.append(arguments if isinstance(arguments, str) else json.dumps(arguments))

    def reply(self) -> Reply:
        if self._ollama_failed and self.ask.tool and not self.reason:
            raise RequestError("tool", "Ollama could not read the tool call, as when the output cap cuts it off")
        texts = {name: "".join(self._texts[name]) for name in _TEXTS}
        for call in self._calls:
            call.fields["function"]["arguments"] = "".join(call.pieces)
        calls = [call.fields for call in self._calls]
        turn = {"role": "assistant", "content": ""}
        turn |= present(**texts, tool_calls=calls, reasoning_details=self._reasoning)
        if texts["refusal"]:
            return self.finish(turn, [texts["refusal"]], [], "refused")
        # vLLM can report a call that the cap cut off as finished.
        capped = self.reason == "tool_calls" and self.usage and self.usage.output == self.endpoint.output_cap
        arguments = [call["function"]["arguments"] for call in calls]
        return self.finish(turn, [texts["content"]], arguments, "cut" if capped else None)
