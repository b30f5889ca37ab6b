"""Gemini's streamGenerateContent."""

import json
from typing import Any
from urllib.parse import quote

from msgspec.structs import replace

from pytest_dcb.llm.endpoint import Endpoint
from pytest_dcb.llm.messages import Json, Reply, Request, Usage
from pytest_dcb.llm.providers.base import JPEG, Adapter, count, present


class Gemini(Adapter):
    stops = {
        "STOP": "done",
        "MAX_TOKENS": "cut",
        "CONTINUATION": "paused",
        **dict.fromkeys(["SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII"], "refused"),
        **dict.fromkeys(["MALFORMED_FUNCTION_CALL", "MALFORMED_RESPONSE", "UNEXPECTED_TOOL_CALL"], "malformed"),
    }

    def __init__(self, endpoint: Endpoint, ask: Request) -> None:
        super().__init__(endpoint, ask)
        self._parts = self.paused_turn()
        self._token = ""
        self._blocked = False

    def path(self) -> str:
        return f"/v1beta/models/{quote(self.endpoint.model.removeprefix('models/'))}:streamGenerateContent?alt=sse"

    def provider_headers(self, key: str) -> dict[str, str]:
        return {"x-goog-api-key": key}

    def fields(self) -> Json:
        ask, tool = self.ask, self.ask.tool
        functions = tool and [
            {"name": tool.name, "description": tool.description, "parametersJsonSchema": tool.parameters}
        ]
        return present(
            contents=self.history(),
            systemInstruction=self.system and {"parts": [{"text": self.system}]},
            tools=functions and [{"functionDeclarations": functions}],
            continuationToken=ask.paused and ask.paused.resume_token,
            generationConfig=present(
                maxOutputTokens=self.endpoint.output_cap,
                temperature=self.parameters.temperature,
                topP=self.parameters.top_p,
                thinkingConfig=present(thinkingLevel=(self.parameters.effort or "").upper()),
                responseMimeType=ask.schema and "application/json",
                responseJsonSchema=ask.schema,
            ),
        )

    def opening(self, images: list[str]) -> Json:
        parts = [{"inlineData": {"mimeType": JPEG, "data": image}} for image in images]
        return {"role": "user", "parts": [*parts, {"text": self.ask.prompt}]}

    def plain_turn(self, role: str, text: str) -> Json:
        return {"role": "model" if role == "assistant" else role, "parts": [{"text": text}]}

    def replay(self, turn: Any, feedback: str) -> list[Json]:
        results = [
            {"functionResponse": present(name=call.get("name"), id=call.get("id"), response={"error": feedback})}
            for part in turn
            if (call := part.get("functionCall"))
        ]
        return [{"role": "model", "parts": turn}, {"role": "user", "parts": results or [{"text": feedback}]}]

    def feed(self, event: Json) -> None:
        if usage := event.get("usageMetadata"):
            output = count(usage, "candidatesTokenCount") + count(usage, "thoughtsTokenCount")
            tokens = count(usage, "promptTokenCount"), output, count(usage, "cachedContentTokenCount")
            self.usage = Usage(*tokens, flex=usage.get("serviceTier") == "flex")
        if blocked := (event.get("promptFeedback") or {}).get("blockReason"):
            self.reason, self._blocked = blocked, True
        if candidates := event.get("candidates"):
            candidate = candidates[0]
            self._parts += (candidate.get("content") or {}).get("parts") or []
            self._token = candidate.get("continuationToken") or self._token
            self.reason = candidate.get("finishReason") or self.reason

    def reply(self) -> Reply:
        answer = [part for part in self._parts if not part.get("thought")]
        calls = [json.dumps(part["functionCall"].get("args", {})) for part in answer if "functionCall" in part]
        texts = [part.get("text", "") for part in answer]
        reply = self.finish(self._parts, texts, calls, "refused" if self._blocked else None)
        if reply.stop == "paused":
            return replace(reply, resume_token=self._token) if self._token else replace(reply, stop="cut")
        return reply
