package upload

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/format"
	"citewatch/domain/postgres"
	"citewatch/domain/text"
)

// partBytes is how much of a file is in memory while it is stored or read.
const partBytes = 1 << 20

// A File is what a user brings.
type File struct {
	Name    string
	Content io.Reader
}

// A StoredFile is waiting to be read.
type StoredFile struct {
	ID          int64
	Name        string
	Size        int64
	Fingerprint string
	// Answer is set once the user has been asked about its columns. It is zero if they left the file out.
	Answer *format.Columns
}

func (u Upload) store(ctx context.Context, tx pgx.Tx, file File) error {
	name := text.Shorten(text.Tidy(file.Name), 200) // it is repeated in each remark
	id, err := postgres.Value[int64](ctx, tx, `INSERT INTO upload_files (upload_id, name) VALUES ($1, $2) RETURNING id`, u.ID, name)
	if err != nil {
		return err
	}
	var part bytes.Buffer
	hash, size := sha256.New(), 0
	for position := 0; ; position++ {
		part.Reset()
		if _, err := io.CopyN(io.MultiWriter(&part, hash), file.Content, partBytes); err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if part.Len() == 0 {
			break
		}
		size += part.Len()
		if err := postgres.Exec(ctx, tx, `
			INSERT INTO upload_parts (file_id, position, content) VALUES ($1, $2, $3)`, id, position, part.Bytes()); err != nil {
			return err
		}
	}
	fingerprint := fmt.Sprintf("%.8x", hash.Sum(nil))
	return postgres.Exec(ctx, tx, `UPDATE upload_files SET size = $2, fingerprint = $3 WHERE id = $1`, id, size, fingerprint)
}

// NextFile returns a file that has not been read to its end, or postgres.ErrNotFound.
func (u Upload) NextFile(ctx context.Context, db postgres.DB) (StoredFile, error) {
	return postgres.One[StoredFile](ctx, db, `
		SELECT id, name, size, fingerprint, answer FROM upload_files WHERE upload_id = $1 AND question IS NULL ORDER BY id LIMIT 1`, u.ID)
}

// A Content reads a stored file from Postgres, a part at a time. It fails if the file is deleted meanwhile.
type Content struct {
	fetch func(position int) ([]byte, error)
	size  int64
	next  int
	part  []byte
	given atomic.Int64
}

// Open returns the file's content.
func (f StoredFile) Open(ctx context.Context, db postgres.DB) *Content {
	return &Content{size: f.Size, fetch: func(position int) ([]byte, error) {
		return postgres.Value[[]byte](ctx, db, `SELECT content FROM upload_parts WHERE file_id = $1 AND position = $2`, f.ID, position)
	}}
}

func (c *Content) Read(p []byte) (n int, err error) {
	if c.given.Load() == c.size {
		return 0, io.EOF
	}
	if len(c.part) == 0 {
		if c.part, err = c.fetch(c.next); err != nil {
			return 0, fmt.Errorf("fetch part %d of an uploaded file: %w", c.next, err)
		}
		c.next++
	}
	n = copy(p, c.part)
	c.part = c.part[n:]
	c.given.Add(int64(n))
	return n, nil
}

// Expected estimates how many entries the file has, from those in what has been read. It may be called while another goroutine reads.
func (c *Content) Expected(entriesSoFar int) int {
	return int(int64(entriesSoFar) * max(c.size, 1) / max(c.given.Load(), 1))
}

// Position returns how many of a file's entries are in the report, as after an earlier attempt.
func (u Upload) Position(ctx context.Context, db postgres.DB, file int64) (int, error) {
	return postgres.Value[int](ctx, db, `SELECT count(*) FROM upload_entries WHERE upload_id = $1 AND file_id = $2`, u.ID, file)
}

// SetExpectedEntries counts a file's entries into the total.
func (u Upload) SetExpectedEntries(ctx context.Context, db postgres.DB, file int64, entries int) error {
	return postgres.Exec(ctx, db, `
		UPDATE uploads SET total = $3 + (SELECT count(*) FROM upload_entries WHERE upload_id = $1 AND file_id <> $2) WHERE id = $1`, u.ID, file, entries)
}

// CloseFile deletes a file that has been read.
func (u Upload) CloseFile(ctx context.Context, db postgres.DB, file int64) error {
	return postgres.Exec(ctx, db, `DELETE FROM upload_files WHERE upload_id = $1 AND id = $2`, u.ID, file)
}
