"""Arguments made from a tool's schema, so that a test tries a new tool without naming it."""

from itertools import product

NOBODYS = "t00000000"
# Arguments that must make sense before a tool gets as far as looking for an id.
SENSIBLE = {
    "start": "2027-05-13T10:00",
    "end": "2027-05-13T11:00",
    "draft": "Common",
    "edits": [{"append": "More."}],
}


def least(schema, name=""):
    """The smallest values that fit a schema: one for each choice that it requires."""
    if name in SENSIBLE:
        return [SENSIBLE[name]]
    if "enum" in schema:
        return schema["enum"]
    if schema["type"] == "object":
        names = schema.get("required", [])
        choices = product(*(least(schema["properties"][each], each) for each in names))
        return [dict(zip(names, values, strict=True)) for values in choices]
    if schema["type"] == "array":
        return [[each] for each in least(schema["items"])]
    return [{"string": "x", "boolean": False}.get(schema["type"], 1)]


def with_an_id(schema):
    """For each place that takes free text: its name, and a least value with NOBODYS in that place."""
    if schema["type"] == "string" and "enum" not in schema:
        yield "", NOBODYS
    elif schema["type"] == "array":
        yield from ((place, [value]) for place, value in with_an_id(schema["items"]))
    elif schema["type"] == "object":
        for (name, inner), rest in product(schema.get("properties", {}).items(), least(schema)):
            yield from ((f".{name}{place}", rest | {name: value}) for place, value in with_an_id(inner))
