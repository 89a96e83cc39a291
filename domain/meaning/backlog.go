package meaning

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/task"
	"citewatch/domain/textmodel"
)

const (
	// roundPapers are encoded before the backlog is put in order again, so a new seed waits for no more than those.
	roundPapers = 500

	// BackgroundPapers is how many of the newest public papers profiles learn from. It keeps that cost the same however large the library grows.
	BackgroundPapers = 10_000
	// Profiles start to use meaning when at most fewMissing of those papers lack a vector, and stop only when more than manyMissing do.
	fewMissing, manyMissing = 0.1, 0.5
)

// EnqueueDue starts on the backlog, if there is one and this process can encode.
func (e *Encoder) EnqueueDue(ctx context.Context, db postgres.DB) error {
	if model, err := e.inUse(ctx, db); err != nil || model == nil {
		return err
	}
	return postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		return task.RemindIf(ctx, tx, false, task.Encode{}, `
			SELECT FROM text_model WHERE NOT ready OR EXISTS (SELECT FROM unencoded_papers) OR EXISTS (SELECT FROM descriptions WHERE vector IS NULL)`)
	})
}

// Backlog encodes up to about limit papers: those that profiles learn from, and then the newest.
// News does not wait its turn here, since the matcher encodes that itself.
func (e *Encoder) Backlog(ctx context.Context, db postgres.DB, limit int) error {
	for done := 0; ; done += roundPapers {
		model, err := e.inUse(ctx, db)
		if err != nil || model == nil {
			return err
		}
		described, err := postgres.Column[profile.ID](ctx, db, `SELECT profile_id FROM descriptions WHERE vector IS NULL`)
		if err != nil {
			return fmt.Errorf("find the descriptions to encode: %w", err)
		}
		if err := errors.Join(e.Descriptions(ctx, db, described...), NoteReadiness(ctx, db)); err != nil || done >= limit {
			return err
		}
		if more, err := encodeRound(ctx, db, model, examplesThenNewest); err != nil || !more {
			return err
		}
	}
}

// Examples is Backlog for only the papers that profiles learn from.
func (e *Encoder) Examples(ctx context.Context, db postgres.DB, limit int) error {
	model, err := e.inUse(ctx, db)
	if err != nil || model == nil {
		return err
	}
	for done := 0; done < limit; done += roundPapers {
		if more, err := encodeRound(ctx, db, model, unencodedExamples); err != nil || !more {
			return err
		}
	}
	return nil
}

const (
	unencodedExamples  = `SELECT paper_id FROM unencoded_papers WHERE paper_id IN (SELECT paper_id FROM examples) LIMIT $1`
	examplesThenNewest = `(` + unencodedExamples + `) UNION ALL (SELECT paper_id FROM unencoded_papers ORDER BY date DESC, paper_id DESC LIMIT $1) LIMIT $1`
)

// encodeRound encodes the papers that a query selects, and reports whether to go on. A model that has failed ends the work without an error.
func encodeRound(ctx context.Context, db postgres.DB, model *textmodel.Model, selection string) (more bool, err error) {
	papers, err := postgres.Column[library.PaperID](ctx, db, selection, roundPapers)
	if err != nil {
		return false, fmt.Errorf("find the papers to encode: %w", err)
	}
	if len(papers) == 0 {
		return false, nil
	}
	if err = encodePapers(ctx, db, model, papers); errors.Is(err, errModelFailed) {
		return false, nil
	}
	return err == nil, err
}

// NoteReadiness records whether enough of the newest papers have vectors for profiles to learn from them.
func NoteReadiness(ctx context.Context, db postgres.DB) error {
	if err := postgres.Exec(ctx, db, `
		WITH missing AS (
			SELECT coalesce(avg(((SELECT paper_id FROM unencoded_papers WHERE paper_id = id) IS NOT NULL)::int), 0) AS share
			FROM (SELECT id FROM papers WHERE owner_id IS NULL ORDER BY date DESC, id DESC LIMIT $1) newest)
		UPDATE text_model SET ready = NOT ready WHERE CASE WHEN ready THEN (TABLE missing) > $3 ELSE (TABLE missing) <= $2 END`,
		BackgroundPapers, fewMissing, manyMissing); err != nil {
		return fmt.Errorf("note whether enough papers are encoded: %w", err)
	}
	return nil
}
