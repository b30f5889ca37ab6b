"""Anthropic's Messages API."""

import json
from collections import defaultdict
from contextlib import suppress
from typing import Any

from pytest_dcb.llm.endpoint import Endpoint
from pytest_dcb.llm.messages import Json, Reply, Request, Usage
from pytest_dcb.llm.providers.base import JPEG, Adapter, count, present

_VERSION = "2026-10-21"


class Anthropic(Adapter):
    stops = {
        **dict.fromkeys(["tool_use", "end_turn", "stop_sequence"], "done"),
        **dict.fromkeys(["max_tokens", "model_context_window_exceeded"], "cut"),
        "refusal": "refused",
        "schema_enforcement_failed": "malformed",
        "pause_turn": "paused",
    }

    def __init__(self, endpoint: Endpoint, ask: Request) -> None:
        super().__init__(endpoint, ask)
        self._blocks: dict[int, Json] = {}
        self._deltas: dict[tuple[int, str], list[str]] = defaultdict(list)
        self._counts: Json = {}
        self._stop_reason = ""

    def path(self) -> str:
        return "/v1/messages"

    def provider_headers(self, key: str) -> dict[str, str]:
        return super().provider_headers(key) | {"anthropic-version": _VERSION}

    def fields(self) -> Json:
        tool, schema, effort = self.ask.tool, self.ask.schema, self.parameters.effort
        paused = [{"role": "assistant", "content": self.paused_turn()}] if self.ask.paused else []
        tools = tool and [
            # Without eager streaming the server is silent until the whole document is written.
            {
                "name": tool.name,
                "description": tool.description,
                "input_schema": tool.parameters,
                "eager_input_streaming": True,
            }
        ]
        return present(
            model=self.endpoint.model,
            system=self.system,
            messages=self.history() + paused,
            stream=True,
            max_tokens=self.endpoint.output_cap,
            thinking=effort and {"type": "adaptive"},
            output_config=present(effort=effort, format=schema and {"type": "json_schema", "schema": schema}),
            tools=tools,
        )

    def opening(self, images: list[str]) -> Json:
        parts = [{"type": "image", "source": {"type": "base64", "media_type": JPEG, "data": i}} for i in images]
        return {"role": "user", "content": [*parts, {"type": "text", "text": self.ask.prompt}]}

    def replay(self, turn: Any, feedback: str) -> list[Json]:
        ids = [block["id"] for block in turn if block["type"] == "tool_use"]
        results = [{"type": "tool_result", "tool_use_id": id, "content": feedback} for id in ids]
        return [{"role": "assistant", "content": turn}, {"role": "user", "content": results or feedback}]

    def feed(self, event: Json) -> None:
        match event.get("type"):
            case "message_start":
                self._count(event["message"].get("usage"))
            case "content_block_start":
                self._blocks[event["index"]] = event["content_block"]
            case "content_block_delta":
                for name in event["delta"].keys() & {"text", "thinking", "signature", "partial_json"}:
                    self._deltas[event["index"], name].append(event["delta"][name])
            case "message_delta":
                self._stop_reason = event["delta"].get("stop_reason") or self._stop_reason
                self._count(event.get("usage"))
            case "message_stop":
                self.reason, self.ended = self._stop_reason, True

    def _count(self, totals: Json | None) -> None:
        if totals:
            self._counts |= present(**totals)
            read, written = (count(self._counts, f"cache_{use}_input_tokens") for use in ("read", "creation"))
            fresh, output = count(self._counts, "input_tokens"), count(self._counts, "output_tokens")
            self.usage = Usage(fresh + read + written, output, read, written)

    def reply(self) -> Reply:
        for (index, name), pieces in self._deltas.items():
            self._blocks[index][name] = (self._blocks[index].get(name) or "") + "".join(pieces)
        # The server refuses to be sent its own empty text block.
        blocks = [b for b in [*self.paused_turn(), *self._blocks.values()] if b["type"] != "text" or b["text"]]
        calls = []
        for block in blocks:
            if "input" in block:
                arguments = block.pop("partial_json", "") or json.dumps(block["input"])
                if block["type"] == "tool_use":
                    calls.append(arguments)
                with suppress(ValueError):
                    block["input"] = json.loads(arguments)
        return self.finish(blocks, [block["text"] for block in blocks if block["type"] == "text"], calls)
