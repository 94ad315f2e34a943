"""From a file's bytes to residents. Free of Django: what it has to say is a `Remark`, worded elsewhere."""
