"""OpenAI's Responses API."""

from collections import defaultdict
from typing import Any

from pytest_dcb.llm.endpoint import Endpoint
from pytest_dcb.llm.failures import error_from
from pytest_dcb.llm.headers import header_value
from pytest_dcb.llm.messages import Json, Reply, Request, Usage
from pytest_dcb.llm.providers.base import JPEG, Adapter, count, present

_TEXT_DELTA, _CALL_DELTA = "response.output_text.delta", "response.function_call_arguments.delta"


class Responses(Adapter):
    stops = {"completed": "done", "max_output_tokens": "cut", "content_filter": "refused"}
    dispensable = {"include": "Encrypted content is not supported"}

    def __init__(self, endpoint: Endpoint, ask: Request) -> None:
        super().__init__(endpoint, ask)
        self._items: list[Json] = []
        self._deltas: dict[str, list[str]] = defaultdict(list)

    def path(self) -> str:
        return "/responses"

    def provider_headers(self, key: str) -> dict[str, str]:
        scopes = {"openai-organization": "OPENAI_ORG_ID", "openai-project": "OPENAI_PROJECT_ID"}
        return super().provider_headers(key) | present(
            **{name: header_value(variable) for name, variable in scopes.items()}
        )

    def fields(self) -> Json:
        ask = self.ask
        shape = {"type": "json_schema", "name": "answer", "schema": ask.schema, "strict": True}
        return present(
            model=self.endpoint.model,
            instructions=self.system,
            input=self.history(),
            stream=True,
            store=False,
            # OpenAI sends it unasked.
            include=["reasoning.encrypted_content"] if "azure" in self.endpoint.address.lower() else None,
            max_output_tokens=self.endpoint.output_cap,
            temperature=self.parameters.temperature,
            top_p=self.parameters.top_p,
            reasoning=present(effort=self.parameters.effort),
            tools=ask.tool and [{"type": "function", **vars(ask.tool), "strict": True}],
            text=ask.schema and {"format": shape},
        )

    def opening(self, images: list[str]) -> Json:
        parts = [{"type": "input_image", "image_url": f"data:{JPEG};base64,{i}", "detail": "high"} for i in images]
        return {"role": "user", "content": [*parts, {"type": "input_text", "text": self.ask.prompt}]}

    def replay(self, turn: Any, feedback: str) -> list[Json]:
        ids = [item.get("call_id") for item in turn if item.get("type") == "function_call"]
        results = [{"type": "function_call_output", "call_id": id, "output": feedback} for id in ids]
        if any(item.get("type") == "reasoning" and not item.get("encrypted_content") for item in turn):
            # The server has stored nothing, so it could find neither this reasoning nor the items that refer to it.
            kept = [item for item in turn if item.get("type") != "reasoning"]
            turn = [{name: value for name, value in item.items() if name != "id"} for item in kept]
        return [*turn, *(results or [self.plain_turn("user", feedback)])]

    def feed(self, event: Json) -> None:
        kind = event.get("type", "")
        if kind in (_TEXT_DELTA, _CALL_DELTA):
            self._deltas[kind].append(event["delta"])
        elif kind == "response.output_item.done":
            self._items.append(event["item"])
        elif kind == "response.failed":
            raise error_from(event["response"].get("error") or "the response failed")
        elif kind in ("response.completed", "response.incomplete"):
            response = event["response"]
            self.reason = (response.get("incomplete_details") or {}).get("reason") or kind.removeprefix("response.")
            self._complete_items(response.get("output") or [])
            if usage := response.get("usage"):
                details = usage.get("input_tokens_details")
                tokens = count(usage, "input_tokens"), count(usage, "output_tokens")
                cached = count(details, "cached_tokens"), count(details, "cache_write_tokens")
                self.usage = Usage(*tokens, *cached, flex=response.get("service_tier") == "flex")
            self.ended = True

    def _complete_items(self, output: list[Json]) -> None:
        """OpenAI gives encrypted reasoning in an item's own last event, and Azure only in the final output."""
        encrypted = {item.get("id"): text for item in output + self._items if (text := item.get("encrypted_content"))}
        self._items = max(self._items, output, key=len)
        for item in self._items:
            if item.get("type") == "reasoning":
                item |= present(encrypted_content=encrypted.get(item.get("id")))

    def reply(self) -> Reply:
        parts = [part for item in self._items if item.get("type") == "message" for part in item["content"]]
        if refusals := [part["refusal"] for part in parts if part.get("type") == "refusal"]:
            return self.finish(self._items, refusals, [], "refused")
        texts = [part["text"] for part in parts if part.get("type") == "output_text"] or self._deltas[_TEXT_DELTA]
        calls = [item["arguments"] for item in self._items if item.get("type") == "function_call"]
        if not any(calls) and self._deltas[_CALL_DELTA]:
            calls = ["".join(self._deltas[_CALL_DELTA])]
        return self.finish(self._items, texts, calls)
