from django.db import migrations

TABLES = ("personaversion", "agentbundle", "release", "release_groups", "checkpoint", "change")

# Erasing an account empties `actor_id`, and that alone is let through.
KEEP = """
CREATE FUNCTION opsconfig_keep() RETURNS trigger AS $$
BEGIN
    IF TG_OP = 'UPDATE' AND to_jsonb(NEW) = to_jsonb(OLD) || '{"actor_id": null}' THEN
        RETURN NEW;
    END IF;
    RAISE integrity_constraint_violation USING MESSAGE = TG_TABLE_NAME || ' is append-only';
END $$ LANGUAGE plpgsql;
""" + "".join(
    f"CREATE TRIGGER keep BEFORE UPDATE OR DELETE ON opsconfig_{table} FOR EACH ROW EXECUTE FUNCTION opsconfig_keep();"
    for table in TABLES
)


class Migration(migrations.Migration):
    dependencies = [("opsconfig", "0001_initial")]
    operations = [migrations.RunSQL(KEEP, "DROP FUNCTION opsconfig_keep CASCADE")]
