// Package backup copies a whole installation to one file and back. It needs no pg_dump,
// so a backup can move between versions of Postgres, and between a private and an outside one.
package backup

import (
	"archive/zip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/postgres"
)

// A manifest describes a backup. Beside it, each table is a file in the text form of COPY.
type manifest struct {
	Schema    int64            `json:"schema"`
	Tables    []table          `json:"tables"`
	Sequences map[string]int64 `json:"sequences"`
}

const manifestName = "citewatch-backup.json"

type table struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
}

func (t table) file() string { return "tables/" + t.Name + ".tsv" }

func (t table) in(schema string) string { return pgx.Identifier{schema, t.Name}.Sanitize() }

func (t table) columnList() string {
	quoted := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		quoted[i] = pgx.Identifier{column}.Sanitize()
	}
	return strings.Join(quoted, ", ")
}

// tablesOf lists a schema's tables, each after those that it refers to. The job
// queue is left out: its jobs only point at work that the other tables hold.
func tablesOf(ctx context.Context, tx pgx.Tx, schema string) ([]table, error) {
	return postgres.All[table](ctx, tx, `
		WITH RECURSIVE placed (oid, depth) AS (
			SELECT oid, 0 FROM pg_class WHERE relkind = 'r' AND relnamespace = quote_ident($1)::regnamespace AND relname !~ '^(river|goose)_'
			UNION
			SELECT conrelid, depth + 1 FROM placed JOIN pg_constraint ON confrelid = placed.oid AND conrelid <> confrelid)
		SELECT relname::text AS name,
		       ARRAY (SELECT attname::text FROM pg_attribute
		              WHERE attrelid = oid AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum) AS columns
		FROM placed JOIN pg_class USING (oid) GROUP BY oid, relname ORDER BY max(depth), relname`, schema)
}

// sequencesOf returns the next value of each of a schema's sequences.
func sequencesOf(ctx context.Context, tx pgx.Tx, schema string) (map[string]int64, error) {
	names, err := postgres.Column[string](ctx, tx, `
		SELECT sequencename::text FROM pg_sequences WHERE schemaname = $1 AND sequencename !~ '^(river|goose)_'`, schema)
	if err != nil {
		return nil, fmt.Errorf("list the sequences: %w", err)
	}
	next := make(map[string]int64, len(names))
	// pg_sequences shows no value for one that has been set but not drawn from, so each is asked.
	for _, name := range names {
		next[name], err = postgres.Value[int64](ctx, tx, `SELECT last_value + is_called::int FROM `+pgx.Identifier{schema, name}.Sanitize())
		if err != nil {
			return nil, fmt.Errorf("read the sequence %s: %w", name, err)
		}
	}
	return next, nil
}

// A Size says how much an installation holds.
type Size struct{ Users, Papers, Sources int }

// Measure works on the schema of any release.
func Measure(ctx context.Context, db postgres.DB) (Size, error) {
	return postgres.One[Size](ctx, db, `
		SELECT (SELECT count(*) FROM users) AS users, (SELECT count(*) FROM papers) AS papers, (SELECT count(*) FROM sources) AS sources`)
}

// Write writes the installation as it is at one moment, while it goes on working.
func Write(ctx context.Context, pool *pgxpool.Pool, w io.Writer) error {
	return pgx.BeginTxFunc(ctx, pool, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) error {
		var m manifest
		var schema string
		err := tx.QueryRow(ctx, `SELECT max(version_id), current_schema() FROM goose_db_version`).Scan(&m.Schema, &schema)
		if err != nil {
			return err
		}
		if m.Tables, err = tablesOf(ctx, tx, schema); err != nil {
			return err
		}
		if m.Sequences, err = sequencesOf(ctx, tx, schema); err != nil {
			return err
		}
		if err := writeArchive(ctx, tx, schema, m, w); err != nil {
			return fmt.Errorf("write the backup: %w", err)
		}
		return nil
	})
}

func writeArchive(ctx context.Context, tx pgx.Tx, schema string, m manifest, w io.Writer) error {
	archive := zip.NewWriter(w)
	file, err := archive.Create(manifestName)
	if err != nil {
		return err
	}
	if err := json.NewEncoder(file).Encode(m); err != nil {
		return err
	}
	for _, t := range m.Tables {
		file, err := archive.Create(t.file())
		if err != nil {
			return err
		}
		if _, err := tx.Conn().PgConn().CopyTo(ctx, file, fmt.Sprintf(`COPY %s (%s) TO STDOUT`, t.in(schema), t.columnList())); err != nil {
			return err
		}
	}
	return archive.Close()
}
