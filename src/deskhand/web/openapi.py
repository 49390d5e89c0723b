"""The OpenAPI document: the framework's for the app's own routes, and a path for each tool in the catalog."""

from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from deskhand.toolkit import Catalog, Tool
from deskhand.web.responses import STATUS

_ERROR = {
    "type": "object",
    "properties": {
        "code": {"type": "string", "enum": list(STATUS)},
        "message": {"type": "string"},
        "details": {"type": "object"},
    },
    "required": ["code", "message", "details"],
}
_FAILURE = {"type": "object", "properties": {"error": _ERROR}, "required": ["error"]}


def describe(app: FastAPI, catalog: Catalog) -> dict[str, Any]:
    document = get_openapi(title=app.title, version=app.version, routes=app.routes)
    document["paths"] |= {
        f"/api/tools/{name}": {"post": _operation(tool)} for name, tool in catalog.tools.items()
    }
    components = document.setdefault("components", {})
    components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    components["schemas"] = {**components.get("schemas", {}), "Failure": _FAILURE}
    for name in ("HTTPValidationError", "ValidationError"):
        components["schemas"].pop(name, None)
    failure = {"description": "A refusal or a failure", **_json({"$ref": "#/components/schemas/Failure"})}
    for operation in (each for path in document["paths"].values() for each in path.values()):
        operation["responses"].pop("422", None)
        operation["responses"]["default"] = failure
    return document | {"security": [{"token": []}]}


def _operation(tool: Tool) -> dict[str, Any]:
    return {
        "operationId": tool.name,
        "summary": tool.title,
        "description": tool.description,
        "requestBody": {"required": True, **_json(tool.input_schema)},
        "responses": {"200": {"description": "The result", **_json(tool.output_schema)}},
    }


def _json(schema: dict[str, Any]) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": schema}}}
