"""Turn the result of an MCP call into text and images for the model. No part of it is passed over in silence."""

from base64 import b64decode
from contextlib import suppress
from typing import Any

from ..protocol.arguments import strict_json
from ..protocol.conversation import Json
from ..protocol.render import argument_text, to_json
from ..wording import plural
from .mcp_images import ResultImages
from .tool import Result

_LONG_BINARY = 100
_ENVELOPE = ("content", "structuredContent", "isError", "resultType", "_meta")


def result_of(result: Json, tool: str, image_tokens: int) -> Result:
    """What a server said. It is read as it came, since a call has taken effect even if its result breaks the rules."""
    content = result.get("content")
    if content is None:
        content = []
    parts = content if isinstance(content, list) else [content]
    images = ResultImages(tool, sum(_image_in(part) is not None for part in parts), image_tokens)
    text = _text_of(result, parts, [text for part in parts if (text := _text_of_part(part, images))])
    return Result(
        not _is_failure(result),
        text,
        notes=tuple(images.problems),
        contents=tuple(images.pictures),
        structured=result.get("structuredContent"),
    )


def _is_failure(result: Json) -> bool:
    return result.get("isError") in (True, "true")


def _text_of(result: Json, parts: list[Any], texts: list[str]) -> str:
    """The texts of the parts, and whatever else the result says."""
    if (structured := result.get("structuredContent")) is not None and not _is_told(structured, parts, texts):
        texts.append(_without_binaries(to_json(structured), parts))
    if not texts and (others := {name: value for name, value in result.items() if name not in _ENVELOPE}):
        texts.append(to_json(others))  # Such as `toolResult`, of the protocol's first version.
    if any(text.strip() for text in texts):
        return "\n".join(texts)
    return "The tool failed, and did not say why." if _is_failure(result) else "[The call worked. Its result is empty.]"


def _image_in(part: Any) -> tuple[str, Json] | None:
    """The base64 of a part that is an image or embeds one, and the object that describes it."""
    match part:
        case {"type": "image", "data": str(data)}:
            return data, part
        case {"type": "resource", "resource": {"blob": str(data), "mimeType": str(kind)} as resource}:
            return (data, resource) if kind.lower().startswith("image/") else None
    return None


def _text_of_part(part: Any, images: ResultImages) -> str:
    if image := _image_in(part):
        return images.take(image[0], _facts(image[1]))
    match part:
        case {"type": "text", "text": text}:
            return "" if text is None else argument_text(text)
        case {"type": "resource", "resource": {"text": str(text)} as resource}:
            return f"[Resource: {_facts(resource)}]\n{text or '[It is empty.]'}"
        case {"type": "resource", "resource": {"blob": str(data)} as resource}:
            if str(resource.get("mimeType")).startswith("text/"):
                with suppress(ValueError):
                    return f"[Resource: {_facts(resource)}]\n{b64decode(data, validate=True).decode()}"
            return _not_shown("A binary file", resource, data)
        case {"type": "resource_link"}:
            return f"[A link to a resource, without its content: {_facts(part)}]"
        case {"type": "audio", "data": str(data)}:
            return _not_shown("A sound recording", part, data)
    return argument_text(part)


def _not_shown(kind: str, part: Json, base64: str) -> str:
    size = plural(len(base64.rstrip("=")) * 3 // 4, "byte")
    return f"[{kind} of {size} came, which cannot be shown to you: {_facts(part)}]"


def _facts(part: Json) -> str:
    names = ("uri", "name", "title", "mimeType", "description")
    return ", ".join(argument_text(part[name]) for name in names if part.get(name)) or "of no stated kind"


def _without_binaries(text: str, parts: list[Any]) -> str:
    """Structured content without its copies of the parts' binary data, which would only fill the context."""
    for part in parts:
        match part:
            case {"data": str(data)} | {"resource": {"blob": str(data)}} if len(data) > _LONG_BINARY:
                text = text.replace(to_json(data), '"[binary data]"')
    return text


def _is_told(structured: Any, parts: list[Any], texts: list[str]) -> bool:
    """Whether the parts say all that the structured content does, as the specification asks of a server."""
    values: list[Any] = []
    for text in texts:
        values.append(text)
        with suppress(ValueError):
            values[-1] = strict_json(text)
    told = (*texts, *values, texts, values, parts)
    if not isinstance(structured, dict) or len(structured) != 1 or structured in told:
        return structured in told
    # Servers wrap a value that is no object in one. The name says nothing, unless it is that of a bare figure.
    ((name, value),) = structured.items()
    return value in (*told, "") and (name in ("result", "content") or (bool(texts) and isinstance(value, list)))
