"""Fills a new state folder with 10,000 elders and five million turns.

python -m benchmarks.size.load FOLDER

One elder makes five calls through the real services, and PostgreSQL copies every row that they left, with new ids and
earlier dates. So each table is in the proportion that the product gives it, and everyone says the same words.
"""

import time
from pathlib import Path

from benchmarks.rig.figures import Table, options_parser
from benchmarks.size.home import opened

CHECKED_UP_TO = 200
_SIZES = """
    SELECT relname, reltuples::bigint, pg_total_relation_size(oid) / 1e6 FROM pg_class
    WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace ORDER BY 3 DESC
"""


def load(elders: int, turns: int) -> None:
    from django.db import connection

    from benchmarks.size import census, copying, life
    from core.models import Turn

    life.live()
    crowd = list(census.spells(elders - 1, turns // Turn.objects.count()))
    copying.multiply(crowd, check=elders <= CHECKED_UP_TO)
    census.settle(crowd)
    census.seal_some()
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE core_elder, core_access, core_membership, core_organisation, core_ward, core_mark")
        cursor.execute(_SIZES)
        sizes = cursor.fetchall()
    table = Table("table".ljust(34), "rows".rjust(9), "MB")
    for name, rows, megabytes in sizes[:20]:
        table.row(name, rows, round(megabytes))
    table.row("all", sum(max(0, size[1]) for size in sizes), round(sum(size[2] for size in sizes)))


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--elders", type=int, default=10_000)
    parser.add_argument("--turns", type=int, default=5_000_000)
    options, began = parser.parse_args(), time.monotonic()
    with opened(options.folder, new=True):
        load(options.elders, options.turns)
    print(f"It took {time.monotonic() - began:.0f} s.")


if __name__ == "__main__":
    main()
