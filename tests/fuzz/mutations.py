"""Small changes to a message that keep it well-formed, so that they get past the parser."""

from google.protobuf import struct_pb2
from google.protobuf.descriptor import FieldDescriptor

NUMBERS = (0, 1, 2, 3, 4, 7, 8, 9, 16, 17, 50, 52, 63, 64, 65, 127, 128, 255, 256, 32768, 2**31 - 1)
TEXTS = ("", " ", "?", "0", "-1", "9" * 30, "\0", "é", "ẞ", "\u0301", "٣", "²", "{0}", "x" * 300)


def mutate(message, rng, words):
    """Changes one field somewhere inside. `words` are texts by the name of a field they fit."""
    trail = _descend(message, rng)
    parent = trail[-1]
    if isinstance(parent, struct_pb2.Struct):
        _mutate_keys(parent.fields, rng, words)
        return
    given = [field for field, _ in parent.ListFields()]
    fields = given if given and rng.random() < 0.8 else parent.DESCRIPTOR.fields
    if not fields:
        return
    field = rng.choice(list(fields))
    if rng.random() < 0.12 or (field.message_type and field.message_type.GetOptions().map_entry):
        parent.ClearField(field.name)
    elif field.is_repeated:
        _mutate_list(getattr(parent, field.name), field, trail, rng, words)
    elif field.message_type:
        getattr(parent, field.name).SetInParent()
        mutate(getattr(parent, field.name), rng, words)
    else:
        setattr(parent, field.name, _other(getattr(parent, field.name), field, rng, words))


def collect_words(message, words):
    for field, value in message.ListFields():
        if isinstance(message, struct_pb2.Struct):
            value = [part for key in sorted(value) for part in (key, value[key])]
        for item in value if field.is_repeated else [value]:
            if isinstance(item, str):
                words.setdefault(field.name, {})[item] = None
            elif hasattr(item, "ListFields"):
                collect_words(item, words)


def _descend(message, rng):
    trail = [message]
    while True:
        if isinstance(free := trail[-1], struct_pb2.Struct) and free.fields and rng.random() < 0.9:
            trail.append(free.fields[rng.choice(sorted(free.fields))])
        given = trail[-1].ListFields()
        inner = [(field, value) for field, value in given if _holds_messages(field)]
        if not inner or rng.random() < (0.1 if len(trail) < 3 else 0.35):
            return trail
        field, value = rng.choice(inner)
        trail.append(value[rng.randrange(len(value))] if field.is_repeated else value)


def _mutate_keys(entries, rng, words):
    key = _other_text("", words.get("fields"), rng, words)
    if key in entries:
        del entries[key]
    else:
        mutate(entries[key], rng, words)


def _holds_messages(field):
    inner = field.message_type
    return inner is not None and inner.name != "Limits" and not inner.GetOptions().map_entry


def _mutate_list(items, field, trail, rng, words):
    at, kind = rng.randrange(len(items) or 1), rng.randrange(7) if items else 0
    if kind == 0 and field.message_type:
        mutate(items.add(), rng, words)
    elif kind == 0:
        items.append(_other(items[at] if items else None, field, rng, words))
    elif kind == 1:
        del items[at]
    elif kind == 2:
        del items[slice(at) if rng.random() < 0.6 else slice(at, None)]
    elif kind == 3:
        items.extend([items[at]] * rng.choice((1, 1, 1, 3, 9, 70, 300)))
    elif field.message_type:
        first, second = items[at], items[rng.randrange(len(items))]
        kept = first.SerializeToString()
        first.CopyFrom(second)
        second.ParseFromString(kept)
    elif kind == 4 or not isinstance(items[at], str):
        items[at] = _other(items[at], field, rng, words)
    else:  # moving a card keeps every card in one place, so the later checks are reached
        others = rng.choice([items, *_text_lists(trail[max(0, len(trail) - 2)])])
        to = rng.randrange(len(others))
        if kind == 5:
            items[at], others[to] = others[to], items[at]
        else:
            others.insert(to, items.pop(at))


def _text_lists(message, depth=1):
    for field, value in message.ListFields():
        if field.is_repeated and field.type == FieldDescriptor.TYPE_STRING:
            yield value
        elif depth and field.is_repeated and _holds_messages(field) and len(value) <= 8:
            for item in value:
                yield from _text_lists(item, depth - 1)


def _other(value, field, rng, words):
    if field.type == FieldDescriptor.TYPE_BOOL:
        return not value
    if field.type == FieldDescriptor.TYPE_STRING:
        return _other_text(value or "", words.get(field.name), rng, words)
    if field.cpp_type in (FieldDescriptor.CPPTYPE_DOUBLE, FieldDescriptor.CPPTYPE_FLOAT):
        return rng.choice((0.0, 1.0, 2.0, 0.5, -1.0, 1e30, 1e-30, float("inf"), float("nan")))
    number = (value or 0) + rng.choice((-1, 1)) if rng.random() < 0.5 else rng.choice(NUMBERS)
    if field.cpp_type in (FieldDescriptor.CPPTYPE_UINT32, FieldDescriptor.CPPTYPE_UINT64):
        return number % 2**32
    return max(-(2**31), min(-number - 1 if rng.random() < 0.1 else number, 2**31 - 1))


def _other_text(text, fitting, rng, words):
    kind = rng.randrange(10)
    if kind < 5 and fitting:
        return rng.choice(fitting)
    if kind < 7:
        return rng.choice(words[rng.choice(list(words))])
    if kind < 9:
        parts = text.split(" ")
        donor = rng.choice(fitting or TEXTS).split(" ") if kind == 7 else TEXTS
        at = rng.randrange(len(parts) + 1)
        parts[at : at + rng.randrange(2)] = [rng.choice(donor)]
        return " ".join(parts)
    return rng.choice(TEXTS)
