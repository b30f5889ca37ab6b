"""Anthropic's Message Batches API."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from datetime import datetime
from urllib.parse import quote, urlencode

from msgspec import Raw, json

from pytest_dcb.llm.batches.apis.base import BatchApi, Outcome, Status, unanswered
from pytest_dcb.llm.batches.records import BatchRecord
from pytest_dcb.llm.failures import RequestError, error_from
from pytest_dcb.llm.messages import Json
from pytest_dcb.llm.providers.base import count

_PATH = "/v1/messages/batches"
_ENDINGS = {"expired": "expired", "canceled": "was cancelled"}


def _outcome_of(result: Json) -> Outcome:
    if result["type"] == "succeeded":
        return dict(result["message"])
    if result["type"] == "errored":
        invalid = result["error"]["error"]["type"] == "invalid_request_error"
        return error_from(result["error"], 400 if invalid else 500)
    return unanswered(_ENDINGS.get(result["type"], "ended"))


class AnthropicBatches(BatchApi):
    async def create(self, record: BatchRecord, bodies: list[bytes]) -> str:
        requests = [{"custom_id": id, "params": Raw(body)} for id, body in zip(record.custom_ids, bodies, strict=True)]
        return str((await self._call("POST", _PATH, content=json.encode({"requests": requests})))["id"])

    async def find(self, record: BatchRecord) -> list[str]:
        """A batch has no name here, so this is every recent one of the right size."""
        query = {"limit": "100"}
        found: list[str] = []
        while True:
            page = await self._call("GET", f"{_PATH}?{urlencode(query)}")
            for batch in page["data"]:
                if datetime.fromisoformat(batch["created_at"]).timestamp() < record.earliest_creation:
                    return found
                if sum(batch["request_counts"].values()) == len(record.keys):
                    found.append(batch["id"])
            if not page.get("has_more"):
                return found
            query["after_id"] = page["data"][-1]["id"]

    async def confirm(self, record: BatchRecord, id: str) -> bool | None:
        """Only its results show a batch's custom ids."""
        status = await self.status(id)
        if not status.ended:
            return None
        if status.raw.get("archived_at"):
            return False
        async with aclosing(self._download(f"{_PATH}/{quote(id)}/results")) as lines:
            async for line in lines:
                return line["custom_id"] in record.custom_ids
        raise RequestError("passing", f"the results of {id} are empty")

    async def status(self, id: str) -> Status:
        batch = await self._call("GET", f"{_PATH}/{quote(id)}")
        return Status(batch["processing_status"] == "ended", count(batch["request_counts"], "succeeded"), batch)

    async def results(self, record: BatchRecord, status: Status) -> AsyncGenerator[tuple[str, Outcome], None]:
        # Not its `results_url`, which would take the key past a gateway to another host.
        async with aclosing(self._download(f"{_PATH}/{quote(record.id)}/results")) as lines:
            async for line in lines:
                yield line["custom_id"], _outcome_of(line["result"])

    @staticmethod
    def events(response: Json) -> list[Json]:
        blocks = enumerate(response["content"])
        return [
            {"type": "message_start", "message": response},
            *({"type": "content_block_start", "index": index, "content_block": block} for index, block in blocks),
            {"type": "message_delta", "delta": {"stop_reason": response["stop_reason"]}},
            {"type": "message_stop"},
        ]
