"""`python -m companion.imports.readers FILE` shows how a transcript is read, with no database."""

import json
import sys
from pathlib import Path

from companion.imports.lines import Unreadable
from companion.imports.readers.reading import read

try:
    found = read(Path(sys.argv[1]).read_bytes())
except Unreadable as refusal:
    sys.exit(f"Refused: {refusal.cause} {refusal.detail or ''}")
rows = [f"{found.layout} {found.recorded or 'undated'}"]
for line in found.lines:
    rows.append(json.dumps([line.label, str(line.at) if line.at else line.start_ms, line.text], ensure_ascii=False))
sys.stdout.buffer.write("".join(f"{row}\n" for row in rows).encode())
