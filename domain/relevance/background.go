package relevance

import (
	"context"
	_ "embed" // for the long query
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/meaning"
	"citewatch/domain/postgres"
	"citewatch/domain/text"
)

//go:embed phrases.sql
var phrasesSQL string

// A background is the library's newest papers as they were at one time. It stays fixed for a while, so that
// news is measured against the same papers as those that set a model's threshold were.
type background struct {
	past
	// Edition counts the renewals. It is 0 for a provisional background, which is not stored and in which papers have no neighbours.
	Edition int64
	// Model is the text model's name, and Centre the mean of the papers' meanings. Both are empty if scores go by words alone.
	Model  string
	Centre meaning.Vector
	// Chance is the product of meanings that unrelated papers reach.
	Chance float32
	// Drifted is set if it is due to be renewed.
	Drifted bool
}

const readyModel = `SELECT CASE WHEN ready THEN name ELSE '' END FROM text_model`

// weekIsOver holds a week after taken_at. A renewal within the week leaves that as it is, since profiles count their suggestions from it.
const weekIsOver = `taken_at < now() - interval '7 days'`

// drifted holds for a background whose week is over, whose library has since grown by a tenth, or whose text model has changed.
const drifted = `(` + weekIsOver + `
	OR library_size < (SELECT ceil(papers / 1.1)::bigint FROM library_size)
	OR model <> (` + readyModel + `))`

// phrasePapers is the fewest papers that must have a pair of words for it to count as a phrase.
const phrasePapers = 3

func loadBackground(ctx context.Context, db postgres.DB) (background, error) {
	b, err := postgres.One[background](ctx, db, `
		SELECT papers, recent, weeks, edition, model, centre, chance_meaning() AS chance, `+drifted+` AS drifted FROM background`)
	if err != nil {
		return b, fmt.Errorf("read the background: %w", err)
	}
	return b, nil
}

// provisionalBackground takes a background from the library as it is now, and stores nothing.
func provisionalBackground(ctx context.Context, db postgres.DB) (b background, err error) {
	if b.past, err = loadPast(ctx, db); err != nil {
		return b, err
	}
	if err = db.QueryRow(ctx, `SELECT (`+readyModel+`), chance_meaning()`).Scan(&b.Model, &b.Chance); err != nil || b.Model == "" {
		return b, err
	}
	meanings, err := meaning.Of(ctx, db, b.Papers)
	b.Centre = centreOf(meanings)
	return b, err
}

// renewBackground replaces the stored background if it has drifted, and drops what was derived from it.
// The new one's papers keep their old vectors until those are replaced, or else a click meanwhile would have to work them all out.
func renewBackground(ctx context.Context, db postgres.DB) (renewed bool, err error) {
	return postgres.Transact(ctx, db, func(tx pgx.Tx) (bool, error) {
		size, err := postgres.Value[int](ctx, tx, `SELECT (SELECT papers FROM library_size) FROM background WHERE `+drifted+` FOR UPDATE`)
		if errors.Is(err, postgres.ErrNotFound) {
			return false, nil
		}
		if err != nil {
			return false, err
		}
		// The papers that made it drift may not be encoded yet. It is then taken without meanings, and again once they are.
		if err := meaning.NoteReadiness(ctx, tx); err != nil {
			return false, err
		}
		b, err := provisionalBackground(ctx, tx)
		if err != nil {
			return false, err
		}
		var writes pgx.Batch
		writes.Queue(`DELETE FROM phrases`)
		writes.Queue(phrasesSQL, b.Papers, text.StopStems(), phrasePapers)
		writes.Queue(`
			DELETE FROM paper_vectors WHERE paper_id IN (
				SELECT paper_id FROM paper_vectors WHERE paper_id NOT IN (SELECT unnest($1::bigint[])) FOR UPDATE SKIP LOCKED)`, b.Papers)
		writes.Queue(`DELETE FROM paper_neighbours WHERE paper_id IN (SELECT paper_id FROM paper_neighbours FOR UPDATE SKIP LOCKED)`)
		writes.Queue(`
			UPDATE background SET edition = edition + 1, papers = $1, recent = $2, weeks = $3, model = $4, centre = coalesce($5::real[], '{}'),
				library_size = $6, taken_at = CASE WHEN `+weekIsOver+` THEN now() ELSE taken_at END`,
			b.Papers, b.Recent, b.Weeks, b.Model, b.Centre, size)
		if err := tx.SendBatch(ctx, &writes).Close(); err != nil {
			return false, fmt.Errorf("renew the background: %w", err)
		}
		return true, nil
	})
}

// maxNeighboursInClick is how many of the background's papers a click may find the neighbours of.
const maxNeighboursInClick = 200

// spaceForClick returns a space in which a page can train a model that is not stored. It neither waits for a matcher nor does its work:
// while the background has yet to be renewed, or its papers to be given their neighbours, it uses a provisional one.
func (b background) spaceForClick(ctx context.Context, db postgres.DB) (*space, error) {
	if b.Drifted {
		present, err := provisionalBackground(ctx, db)
		return newSpace(present), err
	}
	s := newSpace(b)
	missing, err := s.readNeighbours(ctx, db, b.Papers)
	if len(missing) > maxNeighboursInClick {
		b.Edition = 0
		s = newSpace(b)
	}
	return s, err
}
