package inbox

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
)

// A Mark is something that a user can do with a work, and undo. It is also the name of its column.
type Mark string

// The marks. Imported is set by imports only.
const (
	Saved     Mark = "saved"
	Read      Mark = "read"
	Dismissed Mark = "dismissed"
	Imported  Mark = "imported"
)

// Marks lists them all.
var Marks = []Mark{Saved, Read, Dismissed, Imported}

// SetMarks puts a mark on works that the user can see, or takes it off. It returns them as they then are, and the ids of those that it changed.
func SetMarks(ctx context.Context, db postgres.DB, user account.UserID, works []library.WorkID, mark Mark, on bool) (
	papers []library.Paper, changed []library.WorkID, err error,
) {
	if !slices.Contains(Marks, mark) || mark == Imported {
		return nil, nil, postgres.ErrNotFound
	}
	err = postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		current, err := library.Pin(ctx, tx, works)
		if err != nil {
			return err
		}
		// Two calls at once take the rows in the same order, and so cannot deadlock.
		current = library.Distinct(current)
		visible, err := library.Papers(ctx, tx, user, current)
		if err != nil {
			return err
		}
		if len(visible) < len(current) {
			return postgres.ErrNotFound
		}
		if changed, err = writeMark(ctx, tx, user, mark, on, current); err != nil {
			return fmt.Errorf("mark papers: %w", err)
		}
		papers, err = library.InOrder(ctx, tx, user, current)
		return err
	})
	return papers, changed, err
}

// writeMark returns the works that it changed.
func writeMark(ctx context.Context, tx pgx.Tx, user account.UserID, mark Mark, on bool, works []library.WorkID) ([]library.WorkID, error) {
	column := string(mark)
	if on {
		return postgres.Column[library.WorkID](ctx, tx, `
			INSERT INTO marks (user_id, work_id, `+column+`) SELECT $1, unnest($2::bigint[]), true
			ON CONFLICT (user_id, work_id) DO UPDATE SET `+column+` = true, marked_at = now(),
			saved_at = CASE WHEN marks.saved THEN marks.saved_at ELSE now() END
			WHERE NOT marks.`+column+` RETURNING work_id`, user, works)
	}
	return postgres.Column[library.WorkID](ctx, tx, `
		UPDATE marks SET `+column+` = false, marked_at = now(), read_batch = CASE WHEN NOT $3 THEN read_batch END
		WHERE user_id = $1 AND work_id = ANY ($2) AND `+column+` RETURNING work_id`, user, works, mark == Read)
}

// MarkImported marks works as the user's own, so that they are never emailed. The caller holds the identity lock or has pinned them.
func MarkImported(ctx context.Context, tx pgx.Tx, user account.UserID, works []library.WorkID, read bool) error {
	return postgres.Exec(ctx, tx, `
		INSERT INTO marks (user_id, work_id, imported, read) SELECT DISTINCT $1::bigint, unnest($2::bigint[]), true, $3::boolean
		ON CONFLICT (user_id, work_id) DO UPDATE SET imported = true, read = marks.read OR $3`, user, works, read)
}

// isTagged holds for a mark with the tag $4 in any letter case, and for every mark if that is empty.
const isTagged = `($4 = '' OR lower($4) IN (SELECT lower(unnest(tags))))`

// Marked returns a page of the works with a mark and, unless it is empty, a tag, the latest first.
// It counts them as far as the page's Reach. A page of size 0 is the whole list.
func Marked(ctx context.Context, db postgres.DB, user account.UserID, mark Mark, tag string, page library.Page) ([]library.WorkID, int, error) {
	if !slices.Contains(Marks, mark) {
		return nil, 0, postgres.ErrNotFound
	}
	works, err := postgres.Column[library.WorkID](ctx, db, `
		SELECT work_id FROM marks WHERE user_id = $1 AND `+string(mark)+` AND `+isTagged+`
		ORDER BY marked_at DESC, work_id LIMIT CASE WHEN $2 THEN $3::bigint END`, user, page.Size > 0, page.Reach(), tag)
	if err != nil {
		return nil, 0, fmt.Errorf("list the %s papers: %w", mark, err)
	}
	return library.Cut(works, page), len(works), nil
}

// MarkedAfter is Marked in the order of the works' ids, starting after one. Marking a paper does not change that order, so it suits a cursor.
func MarkedAfter(ctx context.Context, db postgres.DB, user account.UserID, mark Mark, tag string, after library.WorkID, limit int) (
	[]library.WorkID, error,
) {
	if !slices.Contains(Marks, mark) {
		return nil, postgres.ErrNotFound
	}
	works, err := postgres.Column[library.WorkID](ctx, db, `
		SELECT work_id FROM marks WHERE user_id = $1 AND work_id > $2 AND `+string(mark)+` AND `+isTagged+`
		ORDER BY work_id LIMIT $3`, user, after, limit, tag)
	if err != nil {
		return nil, fmt.Errorf("list the %s papers: %w", mark, err)
	}
	return works, nil
}
