"""Her archive: a ZIP that opens in a browser with no server, and that another Weilu can import."""

FORMAT = 1
INDEX = "index.html"
READABLE = "weilu.json"
TABLES = "tables.json"
MEDIA = "media/"
