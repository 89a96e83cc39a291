package backup

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/pressly/goose/v3"

	"citewatch/domain/postgres"
	"citewatch/domain/task"
	"citewatch/migrations"
)

// ErrNotEmpty keeps a restore from overwriting data unasked.
var ErrNotEmpty = errors.New("the database already has users or papers")

// scratch is where a backup is unpacked under its own schema, and migrated.
const scratch = "citewatch_restoring"

// Restore loads a backup of this or any earlier release. It is one transaction: if it fails, nothing has changed. Progress may be nil.
func Restore(ctx context.Context, db postgres.DB, archive *zip.Reader, replace bool, progress Progress) error {
	var m manifest
	described, err := fs.ReadFile(archive, manifestName)
	if err != nil || json.Unmarshal(described, &m) != nil {
		return errors.New("this is not a backup of citewatch")
	}
	return pgx.BeginFunc(ctx, db, func(tx pgx.Tx) error {
		var schema string
		var known int64
		var inUse bool
		if err := tx.QueryRow(ctx, `
			SELECT current_schema(), max(version_id), EXISTS (SELECT FROM users) OR EXISTS (SELECT FROM records) OR EXISTS (SELECT FROM sources)
			FROM goose_db_version`).Scan(&schema, &known, &inUse); err != nil {
			return err
		}
		switch {
		case m.Schema > known:
			return fmt.Errorf("the backup has schema %d but this citewatch knows only %d: install the newer release that wrote it", m.Schema, known)
		case inUse && !replace:
			return ErrNotEmpty
		}
		if err := unpack(ctx, tx, archive, m, progress.begin(Reading, sizeOf(archive, m.Tables...))); err != nil {
			return fmt.Errorf("read the backup: %w", err)
		}
		if m.Schema < known {
			progress.begin(Upgrading, 0)
			if err := migrate(ctx, tx, m.Schema, known); err != nil {
				return fmt.Errorf("upgrade the backup: %w", err)
			}
		}
		return moveInto(ctx, tx, schema, archive, progress)
	})
}

// sizeOf returns how many bytes some tables have in a backup. One that it lacks has none.
func sizeOf(archive *zip.Reader, tables ...table) (bytes int64) {
	for _, t := range tables {
		if info, err := fs.Stat(archive, t.file()); err == nil {
			bytes += info.Size()
		}
	}
	return bytes
}

// unpack builds the backup's own schema in the scratch schema, and loads the backup into it.
func unpack(ctx context.Context, tx pgx.Tx, archive *zip.Reader, m manifest, read *meter) error {
	if err := postgres.Exec(ctx, tx, `CREATE SCHEMA `+scratch+`; SET LOCAL search_path = `+scratch); err != nil {
		return err
	}
	if err := migrate(ctx, tx, 0, m.Schema); err != nil {
		return err
	}
	return fill(ctx, tx, scratch, m.Tables, m.Sequences, func(t table) error {
		rows, err := archive.Open(t.file())
		if err != nil {
			return err
		}
		defer rows.Close()
		sql := fmt.Sprintf(`COPY %s (%s) FROM STDIN`, t.in(scratch), t.columnList())
		_, err = tx.Conn().PgConn().CopyFrom(ctx, io.TeeReader(rows, read), sql)
		return err
	})
}

// migrate runs the migrations after one version and up to another. They have no way down, so each file is run whole.
func migrate(ctx context.Context, tx pgx.Tx, after, upTo int64) error {
	files, err := fs.ReadDir(migrations.Files, ".")
	if err != nil {
		return err
	}
	for _, file := range files {
		version, err := goose.NumericComponent(file.Name())
		if err != nil {
			return err
		}
		if version <= after || version > upTo {
			continue
		}
		sql, err := migrations.Files.ReadFile(file.Name())
		if err != nil {
			return err
		}
		if err := postgres.Exec(ctx, tx, string(sql)); err != nil {
			return fmt.Errorf("apply %s: %w", file.Name(), err)
		}
	}
	return nil
}

// moveInto replaces the installation's rows with those in the scratch schema, and drops that.
func moveInto(ctx context.Context, tx pgx.Tx, schema string, archive *zip.Reader, progress Progress) error {
	tables, err := tablesOf(ctx, tx, scratch)
	if err != nil {
		return err
	}
	sequences, err := sequencesOf(ctx, tx, scratch)
	if err != nil {
		return err
	}
	stored := progress.begin(Storing, sizeOf(archive, tables...))
	if err := fill(ctx, tx, schema, tables, sequences, func(t table) error {
		err := postgres.Exec(ctx, tx, fmt.Sprintf(`INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE SELECT %[2]s FROM %[3]s`,
			t.in(schema), t.columnList(), t.in(scratch)))
		if err == nil {
			stored.add(sizeOf(archive, t))
		}
		return err
	}); err != nil {
		return err
	}
	progress.begin(Finishing, 0)
	if err := postgres.Exec(ctx, tx, `
		DROP SCHEMA `+scratch+` CASCADE;
		SET LOCAL search_path = `+pgx.Identifier{schema}.Sanitize()+`; ANALYZE`); err != nil {
		return err
	}
	return task.Clear(ctx, tx)
}

// fill replaces the rows of tables. Their triggers are off meanwhile, since the backup already has the rows that those would write.
func fill(ctx context.Context, tx pgx.Tx, schema string, tables []table, sequences map[string]int64, load func(table) error) error {
	names := make([]string, len(tables))
	for i, t := range tables {
		names[i] = t.in(schema)
	}
	if err := postgres.Exec(ctx, tx, `TRUNCATE `+strings.Join(names, ", ")); err != nil {
		return fmt.Errorf("empty the tables: %w", err)
	}
	for _, t := range tables {
		if err := postgres.Exec(ctx, tx, `ALTER TABLE `+t.in(schema)+` DISABLE TRIGGER USER`); err != nil {
			return err
		}
		if err := load(t); err != nil {
			return fmt.Errorf("fill the table %s: %w", t.Name, err)
		}
		if err := postgres.Exec(ctx, tx, `ALTER TABLE `+t.in(schema)+` ENABLE TRIGGER USER`); err != nil {
			return err
		}
	}
	for name, next := range sequences {
		if err := postgres.Exec(ctx, tx, fmt.Sprintf(`ALTER SEQUENCE %s RESTART %d`, pgx.Identifier{schema, name}.Sanitize(), next)); err != nil {
			return fmt.Errorf("set the sequence %s: %w", name, err)
		}
	}
	return nil
}
