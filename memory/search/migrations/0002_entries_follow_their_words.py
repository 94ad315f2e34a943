from django.db import migrations

CREATE = """
CREATE SEQUENCE search_revision;

CREATE FUNCTION search_stamp() RETURNS trigger AS $$
BEGIN
    NEW.revision := nextval('search_revision');
    NEW.writer := pg_current_xact_id()::text::bigint;
    NEW.changed_at := clock_timestamp();
    RETURN NEW;
END $$ LANGUAGE plpgsql;

CREATE TRIGGER stamp BEFORE INSERT OR UPDATE ON search_entry FOR EACH ROW EXECUTE FUNCTION search_stamp();

CREATE FUNCTION search_empty(whose uuid, in_layer text, which uuid, is_gone boolean) RETURNS void AS $$
BEGIN
    INSERT INTO search_entry (owner, layer, row_id, gone) VALUES (whose, in_layer, which, is_gone)
    ON CONFLICT (row_id, owner) DO UPDATE
    SET gone = is_gone, edition = 0, terms = NULL, embedder = '', width = 0, vectors = NULL;
END $$ LANGUAGE plpgsql;

CREATE FUNCTION search_follow_memory() RETURNS trigger AS $$
BEGIN
    IF TG_OP = 'DELETE' OR (TG_OP = 'UPDATE' AND NEW.elder_id <> OLD.elder_id) THEN
        PERFORM search_empty(OLD.elder_id, 'memory', OLD.id, true);
    END IF;
    IF TG_OP = 'DELETE' THEN
        RETURN NULL;
    ELSIF (NEW.elder_id, NEW.content, NEW.category, NEW.status)
        IS DISTINCT FROM (OLD.elder_id, OLD.content, OLD.category, OLD.status) THEN
        PERFORM search_empty(NEW.elder_id, 'memory', NEW.id, NEW.status <> 'active');
    ELSIF (NEW.said_at, NEW.happened_from, NEW.happened_until, NEW.valid_until, NEW.importance)
        IS DISTINCT FROM (OLD.said_at, OLD.happened_from, OLD.happened_until, OLD.valid_until, OLD.importance) THEN
        UPDATE search_entry SET gone = gone WHERE row_id = NEW.id;
    END IF;
    RETURN NULL;
END $$ LANGUAGE plpgsql;

CREATE TRIGGER follow_for_search AFTER INSERT OR UPDATE OR DELETE ON memory_memory
FOR EACH ROW EXECUTE FUNCTION search_follow_memory();

CREATE FUNCTION search_follow_turn() RETURNS trigger AS $$
BEGIN
    IF (NEW.conversation_id, NEW.sequence, NEW.text, NEW.speaker, NEW.speaker_name, NEW.said_at) IS DISTINCT FROM
        (OLD.conversation_id, OLD.sequence, OLD.text, OLD.speaker, OLD.speaker_name, OLD.said_at) THEN
        PERFORM search_empty(owner, 'turn', row_id, true) FROM search_entry WHERE row_id = OLD.id;
        PERFORM search_empty(elder_id, 'turn', NEW.id, false)
        FROM core_conversation WHERE id = NEW.conversation_id AND kind <> 'observation';
    END IF;
    RETURN NULL;
END $$ LANGUAGE plpgsql;

CREATE TRIGGER follow_for_search AFTER INSERT OR UPDATE OR DELETE ON core_turn
FOR EACH ROW EXECUTE FUNCTION search_follow_turn();

CREATE FUNCTION search_follow_mark() RETURNS trigger AS $$
BEGIN
    PERFORM search_empty(owner, 'turn', row_id, false)
    FROM search_entry WHERE row_id IN (OLD.turn_id, NEW.turn_id) AND NOT gone;
    IF NEW.kind IN ('sealed', 'retracted') THEN
        PERFORM search_empty(entry.owner, 'memory', entry.row_id, false)
        FROM core_span span
        JOIN memory_memory_spans cited ON cited.span_id = span.id
        JOIN search_entry entry ON entry.row_id = cited.memory_id AND NOT entry.gone
        WHERE span.turn_id = NEW.turn_id AND span.start < NEW."end" AND NEW.start < span."end";
    END IF;
    RETURN NULL;
END $$ LANGUAGE plpgsql;

CREATE TRIGGER follow_for_search AFTER INSERT OR UPDATE OR DELETE ON core_mark
FOR EACH ROW EXECUTE FUNCTION search_follow_mark();

CREATE FUNCTION search_follow_conversation() RETURNS trigger AS $$
BEGIN
    PERFORM search_empty(OLD.elder_id, 'turn', id, true), search_empty(NEW.elder_id, 'turn', id, kind = 'observation')
    FROM core_turn WHERE conversation_id = NEW.id;
    RETURN NULL;
END $$ LANGUAGE plpgsql;

CREATE TRIGGER follow_for_search AFTER UPDATE ON core_conversation
FOR EACH ROW WHEN (NEW.elder_id <> OLD.elder_id) EXECUTE FUNCTION search_follow_conversation();

CREATE FUNCTION search_follow_article() RETURNS trigger AS $$
BEGIN
    PERFORM search_empty(
        '00000000-0000-0000-0000-000000000000', 'library', coalesce(NEW.id, OLD.id), NEW.published IS NOT true
    );
    RETURN NULL;
END $$ LANGUAGE plpgsql;

CREATE TRIGGER follow_for_search AFTER INSERT OR UPDATE OR DELETE ON search_article
FOR EACH ROW EXECUTE FUNCTION search_follow_article();

CREATE FUNCTION search_follow_elder() RETURNS trigger AS $$
BEGIN
    DELETE FROM search_entry WHERE owner = OLD.id;
    RETURN NULL;
END $$ LANGUAGE plpgsql;

-- Last of all, since deleting her other rows announces them here.
CREATE CONSTRAINT TRIGGER follow_for_search AFTER DELETE ON core_elder DEFERRABLE INITIALLY DEFERRED
FOR EACH ROW EXECUTE FUNCTION search_follow_elder();

SELECT search_empty(elder_id, 'memory', id, false) FROM memory_memory WHERE status = 'active';
SELECT search_empty(talk.elder_id, 'turn', turn.id, false)
FROM core_turn turn JOIN core_conversation talk ON talk.id = turn.conversation_id WHERE talk.kind <> 'observation';
"""
DROP = """
DROP FUNCTION search_stamp, search_empty, search_follow_memory, search_follow_turn, search_follow_mark,
    search_follow_conversation, search_follow_article, search_follow_elder CASCADE;
DROP SEQUENCE search_revision;
"""


class Migration(migrations.Migration):
    dependencies = [
        ("search", "0001_initial"),
        ("core", "0002_turn_text_is_immutable"),
        ("memory", "0001_initial"),
    ]
    operations = [migrations.RunSQL([CREATE], DROP)]
