"""The stand-in provider with the three batch APIs. test_apis.py checks it against the official SDKs."""

import json
import re
import time
import uuid
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email import message_from_bytes
from functools import partial
from urllib.parse import parse_qsl, urlsplit

from tests.llm import streams
from tests.llm.stand_in import Request, StandIn, Status, _Handler

PAGE_SIZE = 2
DROP = Status(0)
"""The connection closes with no answer."""


def whole_openai(answer):
    events = list(streams.responses(answer))
    return {**events[-1]["response"], "output": [e["item"] for e in events if e["type"].endswith("item.done")]}


def whole_anthropic(answer):
    events = list(streams.anthropic(answer))
    content = [{"type": "thinking", "thinking": "", "signature": "SIGNED"}]
    content += [{"type": "text", "text": answer.text}] if answer.text else []
    if answer.arguments is not None:
        # Unstreamed, a call that is cut off has no arguments.
        arguments = {} if answer.stop == "cut" else json.loads(answer.arguments)
        content.append({"type": "tool_use", "id": "CALL", "name": "submit_design", "input": arguments})
    message = events[0]["message"]
    usage = {**message["usage"], "output_tokens": answer.tokens[1]}
    return {**message, **events[-2]["delta"], "content": content, "usage": usage}


def whole_gemini(answer):
    chunks = list(streams.gemini(answer))
    parts = [part for chunk in chunks for part in chunk["candidates"][0]["content"]["parts"]]
    chunks[-1]["candidates"][0]["content"]["parts"] = parts
    return chunks[-1]


@dataclass
class Batch:
    provider: str
    lines: dict
    """Each request by its custom id."""
    shown: dict = field(default_factory=dict)
    """What the creator said of it."""
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    created: float = field(default_factory=time.time)
    replies: dict | None = None
    """Once it has ended: an `Answer`, a `Status`, "expired" or "cancelled" for each line."""
    failure: str = ""

    @property
    def answered(self):
        return sum(isinstance(reply, streams.Answer) for reply in (self.replies or {}).values())

    @property
    def ending(self):
        return next((reply for reply in (self.replies or {}).values() if isinstance(reply, str)), "")


def _openai_line(id, reply):
    if isinstance(reply, str):
        return {"custom_id": id, "response": None, "error": {"code": f"batch_{reply}", "message": reply}}
    code, body = (reply.code, reply.body) if isinstance(reply, Status) else (200, whole_openai(reply))
    return {"custom_id": id, "response": {"status_code": code, "body": body}, "error": None}


def _anthropic_line(id, reply):
    if isinstance(reply, str):
        result = {"type": reply.replace("cancelled", "canceled")}
    elif isinstance(reply, Status):
        error = {"type": "invalid_request_error" if reply.code == 400 else "api_error", **reply.body["error"]}
        result = {"type": "errored", "error": {"type": "error", "error": error}}
    else:
        result = {"type": "succeeded", "message": whole_anthropic(reply)}
    return {"custom_id": id, "result": result}


def _gemini_line(id, reply):
    if isinstance(reply, Status):
        return {"metadata": {"key": id}, "error": {"code": 3 if reply.code == 400 else 13, **reply.body["error"]}}
    return {"metadata": {"key": id}, "response": whole_gemini(reply)}


def _jsonl(lines):
    """In another order than the requests."""
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in reversed(lines))


class _BatchHandler(_Handler):
    def do_POST(self):  # noqa: N802
        if re.search(r"/files$|/batches$|:batchGenerateContent", self.path):
            self.do_GET()
        else:
            super().do_POST()

    def do_GET(self):  # noqa: N802
        data = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply, midway = self.server.call(self.command, self.path, headers, data)
        self.close_connection = reply is DROP
        if reply is not DROP:
            body = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
            self._begin(reply.code, {"content-type": "application/json", "content-length": len(body), **reply.headers})
            self.wfile.write(body[: len(body) * 2 // 3])
            self.close_connection = midway() is DROP
            self.wfile.write(b"" if self.close_connection else body[len(body) * 2 // 3 :])

    def do_DELETE(self):  # noqa: N802
        self.do_GET()


class BatchStandIn(StandIn):
    """`says` scripts the lines of batches too. `requests` holds only those sent at once.

    `hooks[stage]` is called with the provider at upload, create, created, list, poll, download, downloading and
    delete. It may block, or return a `Status` to answer with. A batch ends when it is polled, unless `running` is set.
    """

    def __init__(self):
        super().__init__()
        self.RequestHandlerClass = _BatchHandler
        self.batches, self.files, self.calls, self.hooks = [], {}, [], {}
        self.running, self.queue_limit = False, None

    @property
    def lines(self):
        return [request for batch in self.batches if not batch.failure for request in batch.lines.values()]

    def sizes(self):
        return [len(batch.lines) for batch in self.batches]

    def once(self, stage, *replies):
        """The next calls at this stage get these replies, and the rest are served."""
        left = list(replies)
        self.hooks[stage] = lambda _: left.pop(0) if left else None

    def call(self, method, target, headers, data):
        """The reply, and what to call partway through sending it."""
        path, query = urlsplit(target).path.split("/", 2)[2], dict(parse_qsl(urlsplit(target).query))
        provider = {"v1": "anthropic", "v1beta": "gemini"}.get(path.split("/")[0], "openai")
        body = json.loads(data) if data[:1] == b"{" else _form(headers["content-type"], data) if data else {}
        self.calls.append(Request(f"{method} /{path}", headers, {**query, **body}))
        batch = next((batch for batch in self.batches if batch.id in path), None)
        if method == "POST":
            stage = "upload" if path == "files" else "create"
        elif method == "DELETE":
            stage = "delete"
        elif path.endswith("batches"):
            stage = "list"
        else:
            stage = "download" if path.endswith(("/content", "/results")) else "poll"
        if reply := self._hook(stage, provider):
            return reply, lambda: None
        if stage in ("poll", "download") and not batch:
            return Status(404, {"error": {"message": "No such batch"}}), lambda: None
        answer = getattr(self, f"_{stage}")(provider, path, {**query, **body}, batch)
        reply = (stage == "create" and self._hook("created", provider)) or Status(200, answer)
        has_results = stage == "download" or (stage == "poll" and provider == "gemini" and batch.replies)
        return reply, partial(self._hook, "downloading" if has_results else "", provider)

    def _hook(self, stage, provider):
        return self.hooks[stage](provider) if stage in self.hooks else None

    def _upload(self, provider, path, body, batch):
        self.files[id := f"file-{uuid.uuid4().hex}"] = body["file"]
        return {"id": id, "object": "file", "purpose": body["purpose"]}

    def _delete(self, provider, path, body, batch):
        del self.files[id := path.removeprefix("files/")]
        return {"id": id, "object": "file", "deleted": True}

    def _create(self, provider, path, body, batch):
        if provider == "openai":
            lines = [json.loads(line) for line in self.files[body["input_file_id"]].splitlines()]
            pairs, shown = [(line["custom_id"], line["body"]) for line in lines], body
        elif provider == "anthropic":
            pairs, shown = [(line["custom_id"], line["params"]) for line in body["requests"]], {}
        else:
            lines = body["batch"]["inputConfig"]["requests"]["requests"]
            pairs = [(line["metadata"]["key"], line["request"]) for line in lines]
            shown = {"displayName": body["batch"]["displayName"]}
        assert all(re.fullmatch(r"[\w-]{1,64}", id) and "stream" not in request for id, request in pairs)
        assert len(dict(pairs)) == len(pairs)
        batch = Batch(provider, {id: Request(provider, {}, request) for id, request in pairs}, shown)
        queued = sum(len(other.lines) for other in [*self.batches, batch] if other.replies is None)
        if self.queue_limit and queued > self.queue_limit:
            batch.failure, batch.replies = "token_limit_exceeded", {}
        self.batches.append(batch)
        return self._described(batch)

    def _list(self, provider, path, query, batch):
        own = [self._described(batch) for batch in reversed(self.batches) if batch.provider == provider]
        ids = [batch.get("id") or batch["name"] for batch in own]
        after = query.get("after") or query.get("after_id") or query.get("pageToken")
        start = ids.index(after) + 1 if after else 0
        page, more = own[start : start + PAGE_SIZE], start + PAGE_SIZE < len(own)
        if provider == "gemini":
            return ({"operations": page} if page else {}) | ({"nextPageToken": page[-1]["name"]} if more else {})
        return {"data": page, "has_more": more, "last_id": page[-1]["id"] if page else None}

    def _poll(self, provider, path, query, batch):
        with self._lock:
            if batch.replies is None and not self.running:
                batch.replies = {id: self._scripted(request) for id, request in batch.lines.items()}
        return self._described(batch)

    def _scripted(self, request):
        reply = self._script.pop(0) if len(self._script) > 1 else self._script[0]
        return reply(request) if callable(reply) else reply

    def _download(self, provider, path, query, batch):
        if provider == "anthropic":
            return _jsonl([_anthropic_line(*pair) for pair in batch.replies.items()])
        wanted = [pair for pair in batch.replies.items() if isinstance(pair[1], streams.Answer) == ("out-" in path)]
        return _jsonl([_openai_line(*pair) for pair in wanted])

    def _described(self, batch):
        ended, size, answered = batch.replies is not None, len(batch.lines), batch.answered
        if batch.provider == "openai":
            return {
                **batch.shown,
                "id": f"batch_{batch.id}",
                "object": "batch",
                "created_at": int(batch.created),
                "status": "failed" if batch.failure else batch.ending or ("completed" if ended else "in_progress"),
                "errors": {"data": [{"code": batch.failure, "message": "Too many tokens"}]} if batch.failure else None,
                "request_counts": {"total": size, "completed": answered, "failed": size - answered if ended else 0},
                "output_file_id": f"file-out-{batch.id}" if answered else None,
                "error_file_id": f"file-err-{batch.id}" if batch.replies and answered < size else None,
            }
        if batch.provider == "anthropic":
            rest = {"processing": 0 if ended else size, "errored": size - answered if ended else 0}
            return {
                "id": f"msgbatch_{batch.id}",
                "type": "message_batch",
                "created_at": datetime.fromtimestamp(batch.created, UTC).isoformat().replace("+00:00", "Z"),
                "processing_status": "ended" if ended else "in_progress",
                "request_counts": {"succeeded": answered, "canceled": 0, "expired": 0, **rest},
                "results_url": f"{self.url}/v1/messages/batches/msgbatch_{batch.id}/results" if ended else None,
            }
        state = batch.ending.upper() or ("SUCCEEDED" if ended else "RUNNING")
        stats = {"requestCount": str(size), "successfulRequestCount": str(answered)}
        metadata = {**batch.shown, "state": f"BATCH_STATE_{state}", "batchStats": stats}
        if state == "SUCCEEDED":
            lines = [_gemini_line(*pair) for pair in batch.replies.items()]
            metadata["output"] = {"inlinedResponses": {"inlinedResponses": lines}}
        return {"name": f"batches/{batch.id}", "metadata": metadata, "done": ended}


def _form(content_type, data):
    parts = message_from_bytes(f"content-type: {content_type}\r\n\r\n".encode() + data).get_payload()
    return {part.get_param("name", header="content-disposition"): part.get_payload() for part in parts}
