package pgtest

import (
	"context"
	"testing"

	"citewatch/domain/postgres"
)

// A Disk stands in for the one under a database.
// While it is full, every statement that would write a table fails as it would on a real one.
type Disk struct{ db postgres.DB }

// NewDisk readies a database to have its disk filled. Nothing else should be using it yet.
func NewDisk(t testing.TB, db postgres.DB) Disk {
	t.Helper()
	// A sequence takes effect at once for transactions that are under way.
	if err := postgres.Exec(t.Context(), db, `
		CREATE SEQUENCE disk_is_full MINVALUE 0 START 0;
		CREATE FUNCTION refuse_if_full() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			IF (SELECT last_value FROM disk_is_full) = 1 THEN
				RAISE disk_full USING MESSAGE = 'could not extend file: No space left on device';
			END IF;
			RETURN NULL;
		END $$;
		DO $$ DECLARE name text; BEGIN
			FOR name IN SELECT tablename FROM pg_tables WHERE schemaname = current_schema() LOOP
				EXECUTE format('CREATE TRIGGER full_disk BEFORE INSERT OR UPDATE OR DELETE ON %I EXECUTE FUNCTION refuse_if_full()', name);
			END LOOP;
		END $$`); err != nil {
		t.Fatal(err)
	}
	return Disk{db}
}

// SetFull fills the disk, or makes room on it again.
func (d Disk) SetFull(ctx context.Context, full bool) error {
	return postgres.Exec(ctx, d.db, `SELECT setval('disk_is_full', $1::boolean::int)`, full)
}
