package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/format"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile/upload"
	"citewatch/domain/source/lookup"
	"citewatch/domain/text"
)

// Upload carries a user's import on from wherever it is. What it stores is private to them.
func Upload(ctx context.Context, pool *pgxpool.Pool, id upload.ID) error {
	return postgres.Alone(ctx, pool, fmt.Sprint("upload ", id), func() error {
		u, err := upload.ByID(ctx, pool, id)
		switch {
		case errors.Is(err, postgres.ErrNotFound):
			return nil
		case err != nil:
			return err
		case u.Stage == upload.LookingUp:
			return u.FillProfiles(ctx, pool)
		case u.Stage != upload.Reading:
			return u.EraseWithdrawn(ctx, pool)
		}
		return u.WhileReading(ctx, pool, func(ctx context.Context) error { return readFiles(ctx, pool, u) })
	})
}

func readFiles(ctx context.Context, db postgres.DB, u upload.Upload) error {
	for {
		file, err := u.NextFile(ctx, db)
		if errors.Is(err, postgres.ErrNotFound) {
			return u.AwaitLookups(ctx, db)
		}
		if err == nil {
			err = readFile(ctx, db, u, file)
		}
		if err != nil {
			return err
		}
	}
}

// A line is an entry of a file: a record, or something to report.
type line struct {
	upload.Entry
	record paper.Record
}

const maxUploadEntries = 200_000

// linesOf yields a file's lines. A fault in the file becomes a line to report. An error is either a question
// for the user about the file's columns, or a failure that is not the file's doing.
func linesOf(ctx context.Context, file upload.StoredFile, content io.Reader) iter.Seq2[line, error] {
	unreadable := func(reason string) line {
		return line{Entry: upload.Entry{Outcome: upload.Unreadable, Remark: text.Tidy(file.Name + ": " + reason)}}
	}
	return func(yield func(line, error) bool) {
		count := 0
		for record, err := range format.ReadConfined(ctx, content, *cmp.Or(file.Answer, &format.Columns{})) {
			_, isQuestion := errors.AsType[*format.UnknownColumnsError](err)
			if isQuestion && file.Answer == nil || errors.Is(err, format.ErrInterrupted) {
				yield(line{}, err)
				return
			}
			count++
			if count > maxUploadEntries {
				yield(unreadable(fmt.Sprintf("only the first %d entries were read; import the rest as another file", maxUploadEntries)), nil)
				return
			}
			if cutLongText(&record) {
				warning := unreadable(fmt.Sprintf("the text of %s is very long, and only its start was kept", quoted(record)))
				warning.Outcome = upload.Warning
				if !yield(warning, nil) {
					return
				}
			}
			l := line{record: record}
			if err != nil {
				l = unreadable(err.Error())
			}
			if problem, ok := errors.AsType[*paper.Problem](err); ok && !problem.Skipped {
				l.Outcome = upload.Warning
			}
			if !yield(l, nil) {
				return
			}
		}
		if count == 0 {
			yield(unreadable("it holds no papers"), nil)
		}
	}
}

// readFile stores a file's lines in batches, going on from where any earlier attempt stopped.
func readFile(ctx context.Context, db postgres.DB, u upload.Upload, file upload.StoredFile) error {
	position, err := u.Position(ctx, db, file.ID)
	if err != nil {
		return err
	}
	content := file.Open(ctx, db)
	var lines []line
	var batch format.Batch
	store := func() error {
		if err := u.SetExpectedEntries(ctx, db, file.ID, min(content.Expected(position+len(lines)), maxUploadEntries+1)); err != nil {
			return err
		}
		err := storeLines(ctx, db, u, file, position, lines)
		position += len(lines)
		lines, batch = nil, format.Batch{}
		return err
	}
	toSkip := position // the lines that an earlier attempt has stored
	for l, err := range linesOf(ctx, file, content) {
		if question, ok := errors.AsType[*format.UnknownColumnsError](err); ok {
			return u.Ask(ctx, db, file.ID, question)
		}
		if err != nil {
			return err
		}
		if toSkip > 0 {
			toSkip--
			continue
		}
		lines = append(lines, l)
		batch.Add(l.record)
		if batch.IsFull() {
			if err := store(); err != nil {
				return err
			}
		}
	}
	if err := store(); err != nil {
		return err
	}
	return u.CloseFile(ctx, db, file.ID)
}

// storeLines stores the lines from a position in a file on, and reports on them.
func storeLines(ctx context.Context, db postgres.DB, u upload.Upload, file upload.StoredFile, position int, lines []line) error {
	delivery := library.Batch{Origin: upload.Origin, Owner: u.UserID, File: file.Fingerprint, Items: make([]library.Item, len(lines))}
	for i, l := range lines {
		delivery.Items[i].Record = l.record
	}
	if _, err := library.Store(ctx, db, delivery, func(tx pgx.Tx, first int, outcomes []library.Outcome) error {
		entries, wanted, err := entriesOf(ctx, tx, u, file.Name, lines[first:first+len(outcomes)], outcomes)
		if err != nil {
			return err
		}
		if err := u.KeepReading(ctx, tx); err != nil {
			return err
		}
		if err := u.AddEntries(ctx, tx, file.ID, position+first, entries); err != nil {
			return err
		}
		return lookup.Ask(ctx, tx, u.UserID, wanted)
	}); err != nil {
		return err
	}
	return library.RefreshStatistics(ctx, db)
}

// entriesOf returns the report on some lines that have been stored, and the identifiers to look up for them.
func entriesOf(
	ctx context.Context, tx pgx.Tx, u upload.Upload, name string, lines []line, outcomes []library.Outcome,
) (entries []upload.Entry, wanted []paper.ID, err error) {
	entries = make([]upload.Entry, len(lines))
	var bare []paper.ID
	var barePlaces []int
	for i, l := range lines {
		entries[i] = upload.Entry{WorkID: outcomes[i].Work, Collections: l.record.Collections, RecordKey: outcomes[i].Key}
		// Only the identifier is sent out, to fetch the abstract and references that a bibliography lacks.
		ids := l.record.IDs()
		if len(ids) == 0 && l.record.Title == "" && l.record.URL != "" {
			ids = []paper.ID{paper.PageID(l.record.URL)}
		}
		switch {
		case l.Outcome != "":
			entries[i] = l.Entry
		case l.record.Title == "" && len(ids) > 0:
			bare = append(bare, ids[0])
			barePlaces = append(barePlaces, i)
			wanted = append(wanted, ids[0])
		case outcomes[i].Err != nil:
			entries[i] = upload.Entry{Outcome: upload.Unreadable, Remark: fmt.Sprintf("%s: %s: %v", name, quoted(l.record), outcomes[i].Err)}
		case len(ids) > 0 && outcomes[i].Change != library.Unchanged && !lookup.Complete(l.record):
			wanted = append(wanted, ids[0])
		}
	}
	reserved, err := library.Reserve(ctx, tx, u.UserID, bare)
	for i, work := range reserved {
		entries[barePlaces[i]].WorkID = work
	}
	return entries, wanted, err
}
