"""PostgreSQL, Valkey and Weilu's own processes, run on one machine with nothing installed beforehand."""
