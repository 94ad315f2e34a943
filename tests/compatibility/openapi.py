"""Which differences between two OpenAPI 3.0 documents could break a program written against the first."""

import math

UPPER_BOUNDS = ("maximum", "maxLength", "maxItems", "maxProperties")
LOWER_BOUNDS = ("minimum", "minLength", "minItems", "minProperties")


def breaks(old, new):
    return list(dict.fromkeys(_Comparison(old, new).operations()))


class _Comparison:
    def __init__(self, old, new):
        self._old, self._new = old, new

    def operations(self):
        for name, scheme in self._old["components"].get("securitySchemes", {}).items():
            if _bare(self._new["components"].get("securitySchemes", {}).get(name, {})) != _bare(scheme):
                yield f"the security scheme {name} has changed"
        for path, methods in self._old["paths"].items():
            for method, old in methods.items():
                new = self._new["paths"].get(path, {}).get(method)
                problems = self._operation(old, new) if new else ["is gone"]
                yield from (f"{method.upper()} {path}: {problem}" for problem in problems)

    def _operation(self, old, new):
        if old.get("operationId") != new.get("operationId"):
            yield "has another operationId"
        ways_in = new.get("security", [{}])
        if {} not in ways_in and any(way not in ways_in for way in old.get("security", [{}])):
            yield "refuses a way of signing in"
        yield from self._schema(_parameters(old), _parameters(new), "parameters", sent=True)
        old_body, new_body = old.get("requestBody", {}), new.get("requestBody", {})
        if new_body.get("required") and not old_body.get("required"):
            yield "now needs a body"
        yield from self._content(old_body, new_body, "request", sent=True)
        for status, response in old["responses"].items():
            if status in new["responses"]:
                yield from self._content(response, new["responses"][status], f"response {status}", sent=False)
            elif status < "400":
                yield f"no longer answers {status}"

    def _content(self, old, new, where, sent):
        for kind, content in old.get("content", {}).items():
            if counterpart := new.get("content", {}).get(kind):
                yield from self._schema(content["schema"], counterpart["schema"], where, sent)
            else:
                yield f"{where} is no longer {kind}"

    def _schema(self, old, new, where, sent, within=()):
        """What a program sends may only widen. What it receives may only gain fields and choices."""
        if "$ref" in old and (pair := (old["$ref"], new.get("$ref"))) in within:
            return
        within = (*within, pair) if "$ref" in old else within
        old, new = _resolved(old, self._old), _resolved(new, self._new)
        if (
            (old.get("nullable") and not new.get("nullable"))
            if sent
            else (new.get("nullable") and not old.get("nullable"))
        ):
            yield f"{where} {'may no longer' if sent else 'may now'} be null"
        if "oneOf" in old or "oneOf" in new:
            olds, news = old.get("oneOf", [old | {"nullable": False}]), new.get("oneOf", [new | {"nullable": False}])
            for form in olds:
                yield from min((list(self._schema(form, other, where, sent, within)) for other in news), key=len)
            return
        yield from (f"{where} {problem}" for problem in _value(old, new, sent))
        required_before, required_now = set(old.get("required", ())), set(new.get("required", ()))
        for name in sorted(required_now - required_before if sent else required_before - required_now):
            yield f"{where}.{name} is {'now required' if sent else 'no longer always there'}"
        for name, part in _parts(old).items():
            if name in _parts(new):
                yield from self._schema(part, _parts(new)[name], f"{where}.{name}", sent, within)
            else:
                yield f"{where}.{name} is gone"


def _value(old, new, sent):
    for key in ("type", "format", "pattern"):
        wider, narrower = (new, old) if sent else (old, new)
        if (
            key in wider
            and wider[key] != narrower.get(key)
            and (wider[key], narrower.get(key)) != ("number", "integer")
        ):
            yield f"has another {key}"
    if "enum" in new and (sent or "enum" in old) and not ("enum" in old and set(old["enum"]) <= set(new["enum"])):
        yield "has lost a choice"
    if sent:
        yield from (f"has a lower {key}" for key in UPPER_BOUNDS if new.get(key, math.inf) < old.get(key, math.inf))
        yield from (f"has a higher {key}" for key in LOWER_BOUNDS if new.get(key, -math.inf) > old.get(key, -math.inf))
        if "default" in old and old["default"] != new.get("default"):
            yield "has another default"


def _parts(schema):
    """Its fields, with `*` for the members of a list or a map."""
    members = schema.get("items", schema.get("additionalProperties"))
    return schema.get("properties", {}) | ({"*": members} if isinstance(members, dict) else {})


def _parameters(operation):
    """As the fields of one object, to which the same rules apply."""
    named = {f"{parameter['name']} in {parameter['in']}": parameter for parameter in operation.get("parameters", ())}
    required = [name for name, parameter in named.items() if parameter.get("required")]
    return {"properties": {name: parameter["schema"] for name, parameter in named.items()}, "required": required}


def _resolved(schema, document):
    """A component's name is no part of the promise."""
    if "$ref" in schema:
        return _resolved(document["components"]["schemas"][schema["$ref"].rpartition("/")[2]], document)
    merged = {}
    for part in schema.get("allOf", ()):
        merged |= _resolved(part, document)
    return merged | {key: value for key, value in schema.items() if key != "allOf"}


def _bare(scheme):
    return {key: value for key, value in scheme.items() if key != "description"}
