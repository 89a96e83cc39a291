package library

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/paper"
	"citewatch/domain/postgres"
)

// A Fact is something about a work that can change after a reader has seen it.
type Fact string

// The facts. A work is either Preprint or Published.
const (
	Preprint  Fact = "preprint"
	Published Fact = "published"
	Corrected      = Fact(paper.Correction)
	Concern        = Fact(paper.Concern)
	Retracted      = Fact(paper.Retraction)
)

// factsOf combines what a work's own records say with what notices elsewhere announced.
func factsOf(records []paper.Record, announced []Fact) []Fact {
	stage := Preprint
	// What was read from a PDF is believed only if there is no better record. The best one comes first.
	showsPublished := func(r paper.Record) bool { return r.ShowsPublished() && (!r.FromPDF || records[0].FromPDF) }
	if slices.ContainsFunc(records, showsPublished) {
		stage = Published
	}
	updates := slices.Clone(announced)
	for _, r := range records {
		for _, update := range r.Updates {
			if update.Of == "" {
				updates = append(updates, Fact(update.Kind))
			}
		}
	}
	slices.Sort(updates)
	return append([]Fact{stage}, slices.Compact(updates)...)
}

// StoreUpdates records corrections and retractions without storing the notices that announced them.
func StoreUpdates(ctx context.Context, db postgres.DB, updates []paper.Update) error {
	for some := range slices.Chunk(updates, stepEffort/recordEffort) {
		if err := write(ctx, db, newAnalyses(), func(w *writer) error {
			works, err := storeUpdates(ctx, w, some)
			if err != nil {
				return err
			}
			return w.index(ctx, works)
		}); err != nil {
			return err
		}
	}
	return nil
}

// storeUpdates returns the works that the new ones among the updates are about.
func storeUpdates(ctx context.Context, tx pgx.Tx, updates []paper.Update) ([]WorkID, error) {
	var keys, kinds []string
	for _, update := range updates {
		if update.Of != "" {
			keys = append(keys, string(update.Of))
			kinds = append(kinds, string(update.Kind))
		}
	}
	if len(keys) == 0 {
		return nil, nil
	}
	works, err := postgres.Column[WorkID](ctx, tx, `
		WITH added AS (INSERT INTO updates SELECT * FROM unnest($1::text[], $2::text[]) ON CONFLICT DO NOTHING RETURNING key)
		SELECT work_id FROM added JOIN work_keys USING (key)`, keys, kinds)
	if err != nil {
		return nil, fmt.Errorf("store corrections and retractions: %w", err)
	}
	return works, nil
}
