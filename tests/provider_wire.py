"""The three protocols as they look on the wire, for tests.provider."""

import json
import re

ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    429: "rate_limit_error",
    529: "overloaded_error",
}


def history(api, body):
    """Yields (role, text, [(tool, arguments, id)])."""
    if system := body.get("system") or body.get("instructions"):
        yield "system", _text(system), []
    items = body.get("input" if api == "responses" else "messages") or []
    for item in [{"role": "user", "content": items}] if isinstance(items, str) else items:
        kind, content = item.get("type", "message"), item.get("content")
        if kind.endswith("_call_output"):
            yield "tool", _text(item["output"]), []
        elif kind.endswith("_call"):
            yield (
                "assistant",
                "",
                [(item["name"], _parsed(item.get("arguments", item.get("input"))), item["call_id"])],
            )
        elif kind == "message":
            blocks = content if isinstance(content, list) else []
            results = [block for block in blocks if block["type"] == "tool_result"]
            for result in results:
                yield "tool", _text(result.get("content")), []
            calls = [(b["name"], b["input"], b["id"]) for b in blocks if b["type"] == "tool_use"]
            for call in item.get("tool_calls") or []:
                calls.append((call["function"]["name"], _parsed(call["function"]["arguments"]), call["id"]))
            if _text(content) or not results:
                yield item["role"].replace("developer", "system"), _text(content), calls


def problem_in(request):
    """What the strictest servers refuse in a history of Chat Completions or Messages."""
    for message in request.messages:
        if not message.text.strip() and not message.calls:
            return f"a {message.role} message is empty"
        for call in message.calls:
            if not isinstance(call.arguments, dict) or not re.fullmatch(r"[\w-]{1,64}", call.name, re.ASCII):
                return f"a tool call is malformed: {call}"
    seen, unanswered, last_role = set(), [], None
    for message in request.body.get("messages", []):
        blocks = message["content"] if isinstance(message.get("content"), list) else []
        if any(block["type"] == "text" and not block["text"].strip() for block in blocks):
            return "a text block is empty"
        if any(block["type"] == "thinking" and not block.get("signature") for block in blocks):
            return "a thinking block has no signature"
        answered = [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"]
        answered += [message["tool_call_id"]] if message["role"] == "tool" else []
        if answered != unanswered[: len(answered)] or (unanswered and not answered):
            return "tool calls and results do not pair up"
        if message["role"] == last_role == "assistant":
            return "two assistant messages in a row"
        asked = [call["id"] for call in message.get("tool_calls", [])]
        asked += [block["id"] for block in blocks if block["type"] == "tool_use"]
        if not all(asked) or len(seen | set(asked)) != len(seen) + len(asked):
            return "a tool call's id is missing or repeated"
        seen |= set(asked)
        unanswered, last_role = unanswered[len(answered) :] + asked, message["role"]
    if request.raw.count(b'"cache_control"') > 4:
        return "more than four cache breakpoints"
    return "a tool call has no result" if unanswered else None


def error(api, fault):
    kind = ERROR_TYPES.get(fault.status, "api_error")
    if api == "messages":
        if fault.code == "insufficient_quota":
            return {"type": "error", "error": {"type": "billing_error", "message": fault.message}}
        return {"type": "error", "error": {"type": kind, "message": fault.message}}
    return {"error": {"message": fault.message, "type": kind, "param": None, "code": fault.code}}


def error_event(api, fault):
    if api == "responses":
        cause = {"code": fault.code or "server_error", "message": fault.message}
        return _event({"type": "response.failed", "response": {"status": "failed", "error": cause}})
    return _event(error(api, fault))


def answer(request, reply, tokens, serial):
    """The answer as one document, and as the events of a stream."""
    calls = [
        (
            f"call_{serial}_{index}" if call.id is None else call.id,
            call.name,
            call.arguments if isinstance(call.arguments, str) else json.dumps(call.arguments),
        )
        for index, call in enumerate(reply.calls)
    ]
    write = {"chat": _chat, "responses": _responses, "messages": _messages}[request.api]
    return write(request, reply, calls, tokens, serial)


def _chat(request, reply, calls, tokens, serial):
    head = {"id": f"chatcmpl-{serial}", "created": 1, "model": request.model}
    finish = "length" if reply.truncated else "tool_calls" if calls else "stop"
    usage = _openai_usage(reply, tokens, "prompt", "completion")
    message = {"role": "assistant", "content": reply.text or None}
    deltas = [{"role": "assistant", "content": ""}]
    if reply.thinking:
        message["reasoning_content"] = reply.thinking
        deltas += [{"reasoning_content": piece} for piece in _halves(reply.thinking)]
    deltas += [{"content": piece} for piece in _halves(reply.text)]
    for index, (call_id, name, arguments) in enumerate(calls):
        call = {"type": "function", **({"id": call_id} if call_id else {})}
        message.setdefault("tool_calls", []).append(
            call | {"function": {"name": name, "arguments": arguments}}
        )
        parts = [call | {"function": {"name": name, "arguments": ""}}]
        parts += [{"function": {"arguments": piece}} for piece in _halves(arguments)]
        deltas += [{"tool_calls": [{"index": index, **part}]} for part in parts]
    chunks = [{"choices": [{"index": 0, "delta": delta, "finish_reason": None}]} for delta in deltas]
    chunks.append({"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]})
    if usage and (request.field("stream_options") or {}).get("include_usage"):
        chunks.append({"choices": [], **usage})
    events = [_event(head | {"object": "chat.completion.chunk"} | chunk) for chunk in chunks]
    choice = {"index": 0, "message": message, "finish_reason": finish}
    return head | {"object": "chat.completion", "choices": [choice]} | usage, [*events, b"data: [DONE]\n\n"]


def _responses(request, reply, calls, tokens, serial):
    head = {"id": f"resp_{serial}", "object": "response", "created_at": 1, "model": request.model}
    head |= {"parallel_tool_calls": True, "tool_choice": "auto", "tools": [], "error": None}
    freeform = {tool["name"] for tool in request.field("tools") or [] if tool.get("type") == "custom"}
    freeform.add("exec")  # Codex declares this one inside its input
    items = []
    if reply.thinking:
        items.append({"type": "reasoning", "summary": [{"type": "summary_text", "text": reply.thinking}]})
    if reply.text or not calls:
        part = {"type": "output_text", "text": reply.text, "annotations": []}
        items.append({"type": "message", "role": "assistant", "content": [part]})
    for call_id, name, arguments in calls:
        kind, key = ("custom_tool_call", "input") if name in freeform else ("function_call", "arguments")
        namespace, _, name = name.rpartition(".")
        items.append({"type": kind, "call_id": call_id, "name": name, key: arguments})
        items[-1] |= {"namespace": namespace} if namespace else {}
    events = [{"type": "response.created", "response": head | {"status": "in_progress", "output": []}}]
    for index, item in enumerate(items):
        item |= {"id": f"item_{serial}_{index}", "status": "completed"}
        place = {"item_id": item["id"], "output_index": index}
        begun = item | {key: type(item[key])() for key in ("content", "arguments") if key in item}
        events.append({"type": "response.output_item.added", "output_index": index, "item": begun})
        if item["type"] == "message":
            place |= {"content_index": 0}
            events.append({"type": "response.content_part.added", **place, "part": part | {"text": ""}})
            place |= {"logprobs": []}
            events += [
                {"type": "response.output_text.delta", **place, "delta": p} for p in _halves(reply.text)
            ]
            events.append({"type": "response.output_text.done", **place, "text": reply.text})
        for piece in _halves(item.get("arguments", "")):
            events.append({"type": "response.function_call_arguments.delta", **place, "delta": piece})
        events.append({"type": "response.output_item.done", "output_index": index, "item": item})
    status = "incomplete" if reply.truncated else "completed"
    whole = head | {"status": status, "output": items} | _openai_usage(reply, tokens, "input", "output")
    events.append({"type": f"response.{status}", "response": whole})
    return whole, [_event(event | {"sequence_number": n}) for n, event in enumerate(events)]


def _messages(request, reply, calls, tokens, serial):
    head = {"id": f"msg_{serial}", "type": "message", "role": "assistant", "model": request.model}
    end = {"stop_reason": "max_tokens" if reply.truncated else "tool_use" if calls else "end_turn"}
    end["stop_sequence"] = None
    usage = {
        "input_tokens": tokens.context_tokens - tokens.cache_read_tokens - tokens.cache_write_tokens,
        "cache_read_input_tokens": tokens.cache_read_tokens,
        "cache_creation_input_tokens": tokens.cache_write_tokens,
        "output_tokens": tokens.output_tokens,
    }

    def reported(counts):
        return {"usage": counts} if reply.report_usage else {}

    blocks = []  # each whole, as it starts, and its deltas
    if reply.thinking:
        deltas = [{"type": "thinking_delta", "thinking": piece} for piece in _halves(reply.thinking)]
        cut_off = reply.truncated and not reply.text and not calls
        signature = "" if cut_off else f"signed-{serial}"
        deltas.append({"type": "signature_delta", "signature": signature})
        block = {"type": "thinking", "thinking": reply.thinking, "signature": signature}
        blocks.append((block, block | {"thinking": "", "signature": ""}, deltas))
    if reply.text:
        deltas = [{"type": "text_delta", "text": piece} for piece in _halves(reply.text)]
        blocks.append(({"type": "text", "text": reply.text}, {"type": "text", "text": ""}, deltas))
    for call_id, name, arguments in calls:
        block = {"type": "tool_use", "id": call_id, "name": name, "input": _parsed(arguments)}
        deltas = [{"type": "input_json_delta", "partial_json": piece} for piece in _halves(arguments)]
        blocks.append((block, block | {"input": {}}, deltas))
    start = head | {"content": [], "stop_reason": None} | reported(usage | {"output_tokens": 1})
    events = [{"type": "message_start", "message": start}, {"type": "ping"}]
    for index, (_, begun, deltas) in enumerate(blocks):
        events.append({"type": "content_block_start", "index": index, "content_block": begun})
        events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
        events.append({"type": "content_block_stop", "index": index})
    events.append({"type": "message_delta", "delta": end} | reported({"output_tokens": tokens.output_tokens}))
    events.append({"type": "message_stop"})
    whole = head | {"content": [block for block, _, _ in blocks]} | end | reported(usage)
    return whole, [_event(event) for event in events]


def _openai_usage(reply, tokens, read, written):
    cache = {"cached_tokens": tokens.cache_read_tokens, "cache_write_tokens": tokens.cache_write_tokens}
    usage = {
        f"{read}_tokens": tokens.context_tokens,
        f"{read}_tokens_details": cache,
        f"{written}_tokens": tokens.output_tokens,
        f"{written}_tokens_details": {"reasoning_tokens": len(reply.thinking) // 4},
        "total_tokens": tokens.context_tokens + tokens.output_tokens,
    }
    return {"usage": usage} if reply.report_usage else {}


def _event(data):
    name = f"event: {data['type']}\n" if "type" in data else ""
    return f"{name}data: {json.dumps(data)}\n\n".encode()


def _halves(text):
    return [piece for piece in (text[: len(text) // 2], text[len(text) // 2 :]) if piece]


def _text(content):
    if isinstance(content, list):
        return "\n".join(part["text"] for part in content if "text" in part)
    return content or ""


def _parsed(arguments):
    try:
        return json.loads(arguments)
    except (ValueError, RecursionError):
        return arguments
