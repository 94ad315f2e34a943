import json

from core.custody import ledger


def ledgered():
    """The ledger's text. A test's transaction never commits, so its entries are copied out here."""
    ledger.copy_out()
    return json.dumps(list(ledger.entries()))
