package library

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/postgres"
)

// MergeID identifies a merge until it is undone.
type MergeID int64

type merge struct {
	ID                        MergeID
	Loser, Survivor           WorkID
	ByAdmin                   bool
	MergedAt                  time.Time
	LoserTitle, SurvivorTitle string
}

const (
	mergeColumns = `id, loser_id AS loser, survivor_id AS survivor, by_admin, merged_at, loser_title, survivor_title`
	lastMergeSQL = `SELECT ` + mergeColumns + ` FROM merges WHERE survivor_id = $1 AND undoable ORDER BY id DESC LIMIT 1`
)

// An AdminMerge is one that can be undone, with the titles that the two works had.
type AdminMerge struct {
	ID                        MergeID
	LoserTitle, SurvivorTitle string
	MergedAt                  time.Time
}

// AdminMerges returns those that made a work, the latest first.
func AdminMerges(ctx context.Context, db postgres.DB, work WorkID) ([]AdminMerge, error) {
	return postgres.All[AdminMerge](ctx, db, `
		SELECT id, loser_title, survivor_title, merged_at FROM merges
		WHERE undoable AND by_admin AND survivor_id IN (SELECT $1::bigint UNION ALL SELECT old_id FROM work_redirects WHERE work_id = $1)
		ORDER BY merged_at DESC`, work)
}

// Merge makes two public works one at an admin's request, and returns it. No rule takes it apart
// again. It returns postgres.ErrNotFound if either work does not exist or is private.
func Merge(ctx context.Context, db postgres.DB, a, b WorkID) (survivor WorkID, err error) {
	err = write(ctx, db, newAnalyses(), func(w *writer) error {
		if survivor, err = publicWork(ctx, w, a); err != nil {
			return err
		}
		loser, err := publicWork(ctx, w, b)
		if err != nil || loser == survivor {
			return err
		}
		papers, err := Papers(ctx, w, Public, []WorkID{loser, survivor})
		if err != nil {
			return err
		}
		if err := mergeWorks(ctx, w, loser, survivor, byAdmin); err != nil {
			return err
		}
		if err := w.noteMergedTitles(ctx, loser, papers[loser].Title, papers[survivor].Title); err != nil {
			return err
		}
		return w.index(ctx, []WorkID{survivor})
	})
	return survivor, err
}

// noteMergedTitles notes the titles that two works had before loser was merged away, by which an admin can recognise the merge.
func (w *writer) noteMergedTitles(ctx context.Context, loser WorkID, loserTitle, survivorTitle string) error {
	return postgres.Exec(ctx, w, `UPDATE merges SET loser_title = $2, survivor_title = $3 WHERE loser_id = $1`, loser, loserTitle, survivorTitle)
}

// A decider is who has two works merged.
type decider bool

const (
	byRule  decider = false
	byAdmin decider = true
)

func mergeWorks(ctx context.Context, tx pgx.Tx, loser, survivor WorkID, by decider) error {
	if err := logGainsOfMerge(ctx, tx, loser, survivor); err != nil {
		return fmt.Errorf("compare work %d with %d: %w", loser, survivor, err)
	}
	if err := postgres.Exec(ctx, tx, `SELECT merge_works($1, $2, $3)`, loser, survivor, by == byAdmin); err != nil {
		return fmt.Errorf("merge work %d into %d: %w", loser, survivor, err)
	}
	return nil
}

// logGainsOfMerge has news matched again when it merges into history with much more text or many more references.
// Indexing would log no such gain, because the survivor's own paper hardly changes.
func logGainsOfMerge(ctx context.Context, tx pgx.Tx, loser, survivor WorkID) error {
	papers, err := postgres.All[indexedPaper](ctx, tx, `
		SELECT `+indexedColumns+` FROM papers p WHERE id IN ($1, $2)
		AND EXISTS (SELECT FROM arrivals WHERE work_id = $1)
		AND NOT EXISTS (SELECT FROM arrivals WHERE work_id = $2 AND owner_id IS NULL)
		ORDER BY id = $2`, loser, survivor)
	if err != nil || len(papers) < 2 {
		return err
	}
	if news, history := papers[0], papers[1]; !grewMuch(news.Stems, history.Stems) && !grewMuch(news.Cited, history.Cited) {
		return nil
	}
	return postgres.Exec(ctx, tx, `
		INSERT INTO events (work_id, owner_id, cause) SELECT work_id, owner_id, $2 FROM arrivals WHERE work_id = $1`, loser, textAdded)
}

// publicWork returns the present id of a public work, after any merges, or postgres.ErrNotFound.
func publicWork(ctx context.Context, db postgres.DB, work WorkID) (WorkID, error) {
	return postgres.Value[WorkID](ctx, db, `
		SELECT id FROM works WHERE id = coalesce((SELECT work_id FROM work_redirects WHERE old_id = $1), $1) AND owner_id IS NULL`, work)
}
