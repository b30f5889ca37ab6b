"""OpenAI's Batch API: the requests are uploaded as a file, and the results come back as files."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from urllib.parse import quote, urlencode

from msgspec import Raw, json

from pytest_dcb.llm.batches.apis.base import BatchApi, Outcome, QueueFullError, Status, unanswered
from pytest_dcb.llm.batches.records import BatchRecord
from pytest_dcb.llm.failures import RequestError, error_from
from pytest_dcb.llm.messages import Json
from pytest_dcb.llm.providers.base import count

_ENDPOINT = "/v1/responses"
# For a file that no run comes back to delete. A batch needs it for one day at most.
_UPLOAD_EXPIRES = {"expires_after[anchor]": "created_at", "expires_after[seconds]": str(3 * 24 * 3600)}
_ENDINGS = {"expired": "expired", "cancelled": "was cancelled"}


def _why_failed(batch: Json) -> RequestError:
    first: Json = next(iter((batch.get("errors") or {}).get("data") or []), {})
    message = f"the batch failed: {first.get('message') or 'no reason given'}"
    if first.get("code") == "token_limit_exceeded":
        return QueueFullError("final", message, billed=False)
    return RequestError(error_from(first, 400).kind, message, billed=False)


def _outcome_of(line: Json) -> Outcome:
    if response := line.get("response"):
        body: Json = response["body"]
        return body if response["status_code"] == 200 else error_from(body, response["status_code"])
    if how := _ENDINGS.get(str((line.get("error") or {}).get("code")).removeprefix("batch_")):
        return unanswered(how)
    return error_from(line.get("error"), 500)


class OpenAiBatches(BatchApi):
    async def upload(self, record: BatchRecord, bodies: list[bytes]) -> str:
        lines = [
            json.encode({"custom_id": id, "method": "POST", "url": _ENDPOINT, "body": Raw(body)}) + b"\n"
            for id, body in zip(record.custom_ids, bodies, strict=True)
        ]
        files = {"file": (f"{record.label}.jsonl", b"".join(lines), "application/jsonl")}
        return str(
            (await self._call("POST", "/files", data={"purpose": "batch", **_UPLOAD_EXPIRES}, files=files))["id"]
        )

    async def delete_upload(self, record: BatchRecord) -> None:
        await self._call("DELETE", f"/files/{quote(record.upload)}")

    async def create(self, record: BatchRecord, bodies: list[bytes]) -> str:
        batch = {
            "input_file_id": record.upload,
            "endpoint": _ENDPOINT,
            "completion_window": "24h",
            "metadata": {"name": record.label},
        }
        return str((await self._call("POST", "/batches", content=json.encode(batch)))["id"])

    async def find(self, record: BatchRecord) -> list[str]:
        query = {"limit": "100"}
        while True:
            page = await self._call("GET", f"/batches?{urlencode(query)}")
            found = [batch["id"] for batch in page["data"] if batch["input_file_id"] == record.upload]
            if found or not page.get("has_more") or page["data"][-1]["created_at"] < record.earliest_creation:
                return found
            query["after"] = page["data"][-1]["id"]

    async def status(self, id: str) -> Status:
        batch = await self._call("GET", f"/batches/{quote(id)}")
        state, answered = batch["status"], count(batch.get("request_counts"), "completed")
        if state == "failed":
            return Status(True, answered, batch, _why_failed(batch))
        if state in _ENDINGS:
            return Status(True, answered, batch, unanswered(_ENDINGS[state]))
        return Status(state == "completed", answered, batch)

    async def results(self, record: BatchRecord, status: Status) -> AsyncGenerator[tuple[str, Outcome], None]:
        for file in filter(None, [status.raw.get("output_file_id"), status.raw.get("error_file_id")]):
            async with aclosing(self._download(f"/files/{quote(file)}/content")) as lines:
                async for line in lines:
                    yield line["custom_id"], _outcome_of(line)

    @staticmethod
    def events(response: Json) -> list[Json]:
        return [{"type": f"response.{response['status']}", "response": response}]
