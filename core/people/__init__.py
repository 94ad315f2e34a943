"""Accounts, elders and wards, and how people get in."""
