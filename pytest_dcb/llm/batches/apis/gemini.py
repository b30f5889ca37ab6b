"""Gemini's Batch API, with the requests and the results inline."""

from collections.abc import AsyncGenerator
from urllib.parse import quote, urlencode

from msgspec import Raw, json

from pytest_dcb.llm.batches.apis.base import BatchApi, Outcome, Status, unanswered
from pytest_dcb.llm.batches.records import BatchRecord
from pytest_dcb.llm.failures import RequestError, error_from
from pytest_dcb.llm.messages import Json
from pytest_dcb.llm.providers.base import count

_ENDINGS = {"BATCH_STATE_EXPIRED": "expired", "BATCH_STATE_CANCELLED": "was cancelled"}
# Errors inside a batch carry gRPC's codes. The others are faults of the server.
_HTTP_STATUSES = {3: 400, 5: 404, 7: 403, 8: 429, 9: 400, 11: 400, 16: 401}


def _error_of(status: Json) -> RequestError:
    return error_from({"error": status}, _HTTP_STATUSES.get(status.get("code", 0), 500))


def _inlined(batch: Json) -> list[Json]:
    output = batch["metadata"].get("output") or {}
    return list((output.get("inlinedResponses") or {}).get("inlinedResponses") or [])


class GeminiBatches(BatchApi):
    # The limit is 20 MB, with the keys and all else around the bodies.
    max_bytes = 19_000_000
    max_requests = 5_000

    async def create(self, record: BatchRecord, bodies: list[bytes]) -> str:
        requests = [
            {"request": Raw(body), "metadata": {"key": id}} for id, body in zip(record.custom_ids, bodies, strict=True)
        ]
        batch = {"displayName": record.label, "inputConfig": {"requests": {"requests": requests}}}
        path = f"/v1beta/models/{quote(self.endpoint.model.removeprefix('models/'))}:batchGenerateContent"
        return str((await self._call("POST", path, content=json.encode({"batch": batch})))["name"])

    async def find(self, record: BatchRecord) -> list[str]:
        query = {"pageSize": "100"}
        while True:
            page = await self._call("GET", f"/v1beta/batches?{urlencode(query)}")
            batches = page.get("operations") or []
            found = [batch["name"] for batch in batches if batch["metadata"].get("displayName") == record.label]
            if found or not page.get("nextPageToken"):
                return found
            query["pageToken"] = page["nextPageToken"]

    async def status(self, id: str) -> Status:
        batch = await self._call("GET", f"/v1beta/{quote(id)}")
        state = batch["metadata"]["state"]
        answered = count(batch["metadata"].get("batchStats"), "successfulRequestCount")
        if state == "BATCH_STATE_SUCCEEDED":
            return Status(True, answered, batch)
        if state == "BATCH_STATE_FAILED":
            rest = _error_of(batch.get("error") or {"message": "the batch failed"})
        elif state in _ENDINGS:
            rest = unanswered(_ENDINGS[state])
        else:
            return Status(False, answered, batch)
        # Such a batch may hold back answers that it has made, and bill for them.
        delivered = sum("response" in result for result in _inlined(batch))
        rest.billed = answered > delivered
        return Status(True, delivered, batch, rest)

    async def results(self, record: BatchRecord, status: Status) -> AsyncGenerator[tuple[str, Outcome], None]:
        results, ids = _inlined(status.raw), record.custom_ids
        for position, result in enumerate(results):
            # The key does not always come back. The order is promised, but tells only if no result is missing.
            id = (result.get("metadata") or {}).get("key") or (ids[position] if len(results) == len(ids) else "")
            yield id, result["response"] if "response" in result else _error_of(result["error"])

    @staticmethod
    def events(response: Json) -> list[Json]:
        return [response]
