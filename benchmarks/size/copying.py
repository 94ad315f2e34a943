"""Multiplying one elder's rows inside PostgreSQL. It reads the schema, so a new table needs nothing here."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

from django.apps import apps
from django.db import models
from django.db.models import Field, Model

from benchmarks.size.census import ERAS, Spell
from benchmarks.size.life import DAYS
from config.cli.backend import connect_directly
from core.models import AuditEvent, Conversation, Derived, Elder, Job, Organisation, User, Visit
from memory.graph.models import Edge, Entity, Evidence, ProfileSentence, Snapshot, SnapshotEdge
from memory.search.models import Entry
from stories.models import StorySentence

Table = type[Model]

NEWEST: dict[Table, int] = {Job: 30 // DAYS, Visit: 365 // DAYS, Snapshot: 12, SnapshotEdge: 12}
"""Of these, upkeep leaves only so many spells."""
BY_ERA = (Entity, Edge)
NARROW = 8
"""The width of a turn's synthetic vector, unless she is a veteran. Only a veteran's conversations are searched."""
_WHOLE = "s.veteran OR t.layer <> 'turn'"
SPECIAL: dict[tuple[Table, str], str] = {
    (Entity, "key"): "t.key || coalesce(nullif(s.era, 0)::text, '')",
    (Evidence, "word"): "t.word || coalesce(nullif(s.era, 0)::text, '')",
    # Or a cache of what was read from one sentence would serve for all its copies.
    (StorySentence, "text"): "chr(ascii('㐀') + s.number) || t.text",
    (Elder, "handle"): "s.tag",
    (Elder, "created_at"): "t.created_at - s.age",
    (
        Entry,
        "vectors",
    ): f"CASE WHEN {_WHOLE} THEN t.vectors ELSE substr(t.vectors, 1, {2 * NARROW}) END",
    (Entry, "width"): f"CASE WHEN {_WHOLE} THEN t.width ELSE {NARROW} END",
}
HERS = ("elder_id", "owner", "device_id")
"""Ids without a foreign key that stay the same from one spell to the next."""

_FOREIGN_KEYS = "SELECT conrelid::regclass, conname, pg_get_constraintdef(oid) FROM pg_constraint WHERE contype = 'f'"
_INDEXES = """
    SELECT CASE WHEN conname IS NULL THEN format('DROP INDEX %%s', indexrelid::regclass)
                ELSE format('ALTER TABLE %%s DROP CONSTRAINT %%I', indrelid::regclass, conname) END,
           CASE WHEN conname IS NULL THEN pg_get_indexdef(indexrelid)
                ELSE format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s', indrelid::regclass, conname,
                            pg_get_constraintdef(pg_constraint.oid)) END
    FROM pg_index LEFT JOIN pg_constraint ON conindid = indexrelid WHERE indrelid = %s::regclass
"""


def multiply(crowd: Iterable[Spell], *, check: bool) -> None:
    """Foreign keys hold for later writes either way. With `check`, the copies are tested against them too."""
    tables = [
        table for table in apps.get_models(include_auto_created=True) if _is_hers(table) and not table._meta.proxy
    ]
    counts = {table: table._base_manager.count() for table in tables}
    with connect_directly() as database:
        database.execute(
            "CREATE TABLE spell (tag text, era_tag text, elder_tag text, organisation_tag text, number int, era int,"
            " shift interval, age interval, founder bool, veteran bool)"
        )
        with database.cursor().copy("COPY spell FROM STDIN") as copy:
            # Oldest first, so that one elder's rows lie scattered among everyone's, as they would.
            for spell in sorted(crowd, key=lambda spell: -spell.shift):
                copy.write_row(spell)
        database.execute("ANALYZE spell")
        keys = database.execute(_FOREIGN_KEYS).fetchall()
        for table, name, _definition in keys:
            database.execute(f'ALTER TABLE {table} DROP CONSTRAINT "{name}"')
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(_fill, sorted(filter(counts.get, tables), key=lambda table: -counts[table])))
        for table, name, definition in keys:
            database.execute(f'ALTER TABLE {table} ADD CONSTRAINT "{name}" {definition} {"" if check else "NOT VALID"}')
        database.execute("DROP TABLE spell")


def _fill(table: Table) -> None:
    name = table._meta.db_table
    fields = [field for field in table._meta.concrete_fields if not isinstance(field, models.AutoField)]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    values = ", ".join(_copied(table, field) for field in fields)
    heads = "".join(f', left("{f.column}"::text, 8) AS "{f.column}_head"' for f in fields if _is_id(f))
    with connect_directly() as database:
        with database.transaction():
            database.execute("SET LOCAL maintenance_work_mem = '512MB'")
            database.execute(f"CREATE TEMPORARY TABLE t AS SELECT *{heads} FROM {name}")
            database.execute(f"TRUNCATE {name}; ALTER TABLE {name} DISABLE TRIGGER USER")
            indexes = database.execute(_INDEXES, [name]).fetchall()
            for drop, _create in indexes:
                database.execute(drop)
            database.execute(f"INSERT INTO {name} ({columns}) SELECT {columns} FROM t")
            # An outer join keeps the spells as the outer loop, and so their order.
            database.execute(
                f"INSERT INTO {name} ({columns}) SELECT {values} FROM spell s LEFT JOIN t ON true WHERE {_which(table)}"
            )
            for _drop, create in indexes:
                database.execute(create)
            database.execute(f"ALTER TABLE {name} ENABLE TRIGGER USER")
        database.execute(f"VACUUM (ANALYZE, INDEX_CLEANUP off) {name}")


def _copied(table: Table, field: "Field[Any, Any]") -> str:
    value = f't."{field.column}"'
    if special := SPECIAL.get((table, str(field.column))):
        return special
    if _is_id(field):
        target = _target(field)
        if target and not _is_hers(target):
            return value
        tag = _tag(target) if target else "elder_tag" if field.column in HERS else _tag(table)
        return f'(t."{field.column}_head" || s.{tag})::uuid'
    if isinstance(field, models.DateField):
        return f"{value} - s.shift"
    if field.unique and isinstance(field, models.CharField):
        return f"left(s.tag || {value}, {field.max_length})"
    return value


def _which(table: Table) -> str:
    if table in BY_ERA or table in NEWEST:
        return f"s.number < {NEWEST.get(table, ERAS)}"
    return {"tag": "true", "elder_tag": "s.number = 0", "organisation_tag": "s.founder"}[_tag(table)]


@cache
def _tag(table: Table) -> str:
    if table in BY_ERA:
        return "era_tag"
    if isinstance(table._meta.auto_created, type):
        return _tag(table._meta.auto_created)
    if table is ProfileSentence:
        return "elder_tag"
    above = {_tag(parent) for parent in _parents(table, required=True) if _is_hers(parent)}
    if "tag" in above or table in NEWEST or issubclass(table, Conversation | Derived | Entry | AuditEvent):
        return "tag"
    of_the_home = table is Organisation or (above == {"organisation_tag"} and table._meta.model_name != "family")
    return "organisation_tag" if of_the_home else "elder_tag"


@cache
def _is_hers(table: Table) -> bool:
    if table in (Organisation, User, Entry) or Elder in _parents(table, required=False):
        return True
    return any(map(_is_hers, _parents(table, required=True)))


def _parents(table: Table, *, required: bool) -> Sequence[Table]:
    fields = table._meta.concrete_fields
    return [target for field in fields if (target := _target(field)) and not (required and field.null)]


def _target(field: "Field[Any, Any]") -> Table | None:
    return field.related_model if isinstance(field.related_model, type) else None


def _is_id(field: "Field[Any, Any]") -> bool:
    return isinstance(getattr(field, "target_field", field), models.UUIDField)
