from django.db import migrations

CREATE = """
CREATE FUNCTION core_keep_turn_text() RETURNS trigger AS $$
BEGIN
    IF NEW.erasures <= OLD.erasures OR char_length(NEW.text) <> char_length(OLD.text) THEN
        RAISE EXCEPTION 'The text of a turn changes only by erasure' USING ERRCODE = 'check_violation';
    END IF;
    RETURN NEW;
END $$ LANGUAGE plpgsql;

CREATE TRIGGER keep_turn_text BEFORE UPDATE ON core_turn
FOR EACH ROW WHEN (NEW.text <> OLD.text) EXECUTE FUNCTION core_keep_turn_text();
"""


class Migration(migrations.Migration):
    dependencies = [("core", "0001_initial")]
    operations = [migrations.RunSQL([CREATE], "DROP FUNCTION core_keep_turn_text CASCADE")]
