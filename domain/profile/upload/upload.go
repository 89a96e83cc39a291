// Package upload keeps the imports that users start in the browser, and their reports.
package upload

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/task"
	"citewatch/domain/text"
)

// ID identifies an upload.
type ID int64

// A Purpose says what the papers are to the user.
type Purpose string

// The purposes. Whatever it is, the papers are never emailed to that user.
const (
	Seeds Purpose = "seeds" // sorted into profiles by topic
	Mine  Purpose = "mine"  // their citations are tracked
	Read  Purpose = "read"
)

// A Stage says how far an upload has come.
type Stage string

// The stages. Papers that came as bare identifiers are looked up before they can be sorted.
const (
	Reading   Stage = "reading"
	Asking    Stage = "asking" // which column of a sheet is which
	LookingUp Stage = "looking up"
	Done      Stage = "done"
	Cancelled Stage = "cancelled"
	Undoing   Stage = "undoing"
	Undone    Stage = "undone"
)

// An Upload is one import: some files, some pasted text, or an author's works.
type Upload struct {
	ID      ID
	UserID  account.UserID
	Name    string
	Purpose Purpose
	Author  paper.ID
	Stage   Stage
	// Total estimates the entries of the files that have been opened so far.
	Total     int
	CreatedAt time.Time
}

// Undone reports whether the user has taken the upload back. Its records may still be on their way out.
func (u Upload) Undone() bool { return u.Stage == Undoing || u.Stage == Undone }

// Busy reports whether a job is at work on the upload.
func (u Upload) Busy() bool { return u.Stage == Reading || u.Stage == LookingUp || u.Stage == Undoing }

// Limits for one user.
const (
	MaxBytes      = 200 << 20 // of one upload
	maxUnfinished = 10
)

const columns = `id, user_id, name, purpose, author, stage, total, created_at`

// Start stores files, and has a worker import them. A file that holds just an ORCID stands for that person's works.
func Start(ctx context.Context, db postgres.DB, user account.UserID, purpose Purpose, files []File) (ID, error) {
	switch {
	case len(files) == 0:
		return 0, invalid.Input("Choose a file, or paste something.")
	case !slices.Contains([]Purpose{Seeds, Mine, Read}, purpose):
		return 0, invalid.Input("Say what these papers are to you.")
	}
	name := text.Shorten(text.Tidy(files[0].Name), 100)
	if len(files) > 1 {
		name += fmt.Sprintf(" and %d more", len(files)-1)
	}
	author, files, err := soleORCID(files)
	if err != nil {
		return 0, fmt.Errorf("read an uploaded file: %w", err)
	}
	if author != "" {
		name = author.Label()
	}
	var u Upload
	// The files can be read only once, so this transaction is not run again after a deadlock.
	err = pgx.BeginFunc(ctx, db, func(tx pgx.Tx) (err error) {
		if err := checkUnfinished(ctx, tx, user); err != nil {
			return err
		}
		if u, err = postgres.One[Upload](ctx, tx, `
			INSERT INTO uploads (user_id, name, purpose, author) VALUES ($1, $2, $3, $4) RETURNING `+columns, user, name, purpose, author); err != nil {
			return fmt.Errorf("start an import: %w", err)
		}
		for _, file := range files {
			if err := u.store(ctx, tx, file); err != nil {
				return fmt.Errorf("store an uploaded file: %w", err)
			}
		}
		return task.Enqueue(ctx, tx, u.next())
	})
	return u.ID, err
}

// soleORCID returns the ORCID if there is one file and it holds nothing else. Otherwise it returns the files, to be read from their start.
func soleORCID(files []File) (paper.ID, []File, error) {
	const longestORCID = 100 // as an address, with white space around it
	if len(files) != 1 {
		return "", files, nil
	}
	content := bufio.NewReader(files[0].Content)
	start, err := content.Peek(longestORCID)
	if isShort := errors.Is(err, io.EOF); isShort {
		if author := paper.ParseAs(paper.ORCID, string(start)); author != "" {
			return author, nil, nil
		}
	} else if err != nil {
		return "", nil, err
	}
	return "", []File{{Name: files[0].Name, Content: content}}, nil
}

func checkUnfinished(ctx context.Context, db postgres.DB, user account.UserID) error {
	unfinished, err := postgres.Value[int](ctx, db, `SELECT count(*) FROM uploads WHERE user_id = $1 AND stage IN ('reading', 'asking')`, user)
	if err != nil {
		return fmt.Errorf("count unfinished imports: %w", err)
	}
	if unfinished >= maxUnfinished {
		return invalid.Input("%d of your imports are still being read, or wait for your answer. Finish or cancel one first.", unfinished)
	}
	return nil
}

// next returns the job that carries the upload on from its stage.
func (u Upload) next() task.Task {
	if u.Author != "" && u.Stage == Reading {
		return task.FetchAuthor{UploadID: int64(u.ID)}
	}
	return task.Upload{UploadID: int64(u.ID)}
}

// unanswered holds for an upload u some of whose papers have no record yet and have not been asked about.
const unanswered = `EXISTS (
	SELECT FROM upload_entries e JOIN work_keys k USING (work_id) JOIN lookups l USING (key)
	WHERE e.upload_id = u.id AND l.user_id = u.user_id AND l.attempts = 0 AND l.error = ''
	  AND NOT EXISTS (SELECT FROM visible_papers(u.user_id) WHERE work_id = e.work_id))`

// EnqueueDue carries on the uploads whose look-ups have been answered, and those that a crash has
// left. If everything is set, it does not wait to see whether one that is being read is still alive.
func EnqueueDue(ctx context.Context, tx pgx.Tx, everything bool) error {
	due, err := postgres.All[Upload](ctx, tx, `
		UPDATE uploads u SET stepped_at = now()
		WHERE (stage IN ('reading', 'undoing') OR id IN (SELECT upload_id FROM upload_entries WHERE withdrawn))
		      AND ($1 OR stepped_at < now() - interval '5 minutes')
		   OR stage = 'looking up' AND NOT `+unanswered+` RETURNING `+columns, everything)
	if err != nil {
		return fmt.Errorf("find the imports that can go on: %w", err)
	}
	for _, u := range due {
		if err := task.Enqueue(ctx, tx, u.next()); err != nil {
			return err
		}
	}
	return nil
}

// Get returns one of a user's uploads, unless it is synced.
func Get(ctx context.Context, db postgres.DB, user account.UserID, id ID) (Upload, error) {
	return postgres.One[Upload](ctx, db, `SELECT `+columns+` FROM uploads WHERE user_id = $1 AND id = $2 AND purpose <> $3`, user, id, Synced)
}

// ByID returns an upload of any user, for the job that works on it.
func ByID(ctx context.Context, db postgres.DB, id ID) (Upload, error) {
	return postgres.One[Upload](ctx, db, `SELECT `+columns+` FROM uploads WHERE id = $1`, id)
}

// List returns a user's uploads that are not synced, the latest first.
func List(ctx context.Context, db postgres.DB, user account.UserID, page library.Page) ([]Upload, error) {
	return postgres.All[Upload](ctx, db, `
		SELECT `+columns+` FROM uploads WHERE user_id = $1 AND purpose <> $4 ORDER BY id DESC LIMIT $2 OFFSET $3`, user, page.Size, page.Offset, Synced)
}

// AwaitLookups ends the reading. The upload goes on at once, unless a look-up or a question is outstanding.
func (u Upload) AwaitLookups(ctx context.Context, db postgres.DB) error {
	return pgx.BeginFunc(ctx, db, func(tx pgx.Tx) error {
		if err := postgres.Exec(ctx, tx, `
			UPDATE uploads SET stage = CASE WHEN EXISTS (SELECT FROM upload_files WHERE upload_id = $1) THEN 'asking' ELSE 'looking up' END
			WHERE id = $1 AND stage = 'reading'`, u.ID); err != nil {
			return err
		}
		return EnqueueDue(ctx, tx, false)
	})
}
