package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"

	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/meaning"
	"citewatch/domain/postgres"
	"citewatch/domain/textmodel"
)

// modelOptions are the flags of the tasks that use the text model if there is one.
type modelOptions struct {
	KeepVectors string `help:"Keep the text model's vectors in this file, so that the next run need not make them again." type:"path" placeholder:"FILE"`
}

// A testbed is a throwaway database, and the text model if there is one.
type testbed struct {
	pool    *pgxpool.Pool
	encoder *meaning.Encoder
}

// withTestbed is withDatabase for a task that uses the text model.
func (o modelOptions) withTestbed(ctx context.Context, do func(testbed) error) error {
	return withDatabase(ctx, func(pool *pgxpool.Pool) error {
		bed := testbed{pool, meaning.NewEncoder(textmodel.DefaultDir())}
		status, err := bed.encoder.Status(ctx, pool)
		if err != nil {
			return fmt.Errorf("checking the text model: %w", err)
		}
		if status.Problem != "" {
			return fmt.Errorf("the text model cannot be used: %s", status.Problem)
		}
		if err := o.readKept(ctx, pool); err != nil {
			return fmt.Errorf("reading %s: %w", o.KeepVectors, err)
		}
		if err := do(bed); err != nil {
			return err
		}
		if err := o.writeKept(ctx, pool); err != nil {
			return fmt.Errorf("writing %s: %w", o.KeepVectors, err)
		}
		return nil
	})
}

// modelNote says what the figures were measured with.
func modelNote() string {
	if model, err := textmodel.Open(textmodel.DefaultDir()); err == nil {
		return "text model: " + model.Name()
	}
	return "text model: none"
}

// encodeAll gives every paper its vector, as the workers would in time.
func (bed testbed) encodeAll(ctx context.Context) error {
	if err := bed.reuseKept(ctx); err != nil {
		return err
	}
	return bed.encoder.Backlog(ctx, bed.pool, math.MaxInt)
}

// reuseKept gives papers the vectors that an earlier run made for them.
func (bed testbed) reuseKept(ctx context.Context) error {
	return postgres.Exec(ctx, bed.pool, `
		WITH reused AS (
			INSERT INTO paper_meanings (paper_id, model, text_hash, vector)
			SELECT id, model, text_hash, vector FROM unencoded_papers JOIN papers ON id = paper_id
			JOIN kept_vectors ON model = (SELECT name FROM text_model) AND text_hash = md5(encoded_text(title, abstract))::uuid
			ON CONFLICT DO NOTHING RETURNING paper_id)
		DELETE FROM unencoded_papers WHERE paper_id IN (TABLE reused)`)
}

// readKept loads the file of --keep-vectors into the table kept_vectors, which stays empty if there is no file.
func (o modelOptions) readKept(ctx context.Context, pool *pgxpool.Pool) error {
	if err := postgres.Exec(ctx, pool, `
		CREATE TABLE kept_vectors (model text, text_hash uuid, vector real[]);
		CREATE INDEX ON kept_vectors (text_hash)`); err != nil {
		return err
	}
	file, err := os.Open(o.KeepVectors)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	return pool.AcquireFunc(ctx, func(conn *pgxpool.Conn) error {
		_, err := conn.Conn().PgConn().CopyFrom(ctx, file, `COPY kept_vectors FROM STDIN`)
		return err
	})
}

// writeKept adds the vectors that this run has made to the file of --keep-vectors.
func (o modelOptions) writeKept(ctx context.Context, pool *pgxpool.Pool) error {
	if o.KeepVectors == "" {
		return nil
	}
	file, err := os.OpenFile(o.KeepVectors, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	return errors.Join(pool.AcquireFunc(ctx, func(conn *pgxpool.Conn) error {
		_, err := conn.Conn().PgConn().CopyTo(ctx, file, `COPY (
			SELECT model, text_hash, vector FROM paper_meanings
			WHERE (model, text_hash) NOT IN (SELECT model, text_hash FROM kept_vectors)) TO STDOUT`)
		return err
	}), file.Close())
}
