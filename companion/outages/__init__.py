"""What a live call does while PostgreSQL is down, hanging or full."""
