"""A care home's list of residents, read from a spreadsheet."""
