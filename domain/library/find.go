package library

import (
	"context"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
)

// Find returns the work that has an identifier, as far as the viewer knows.
func Find(ctx context.Context, db postgres.DB, viewer account.UserID, id paper.ID) (WorkID, error) {
	return postgres.Value[WorkID](ctx, db, `
		SELECT work_id FROM work_keys WHERE key = $1 AND (owner_id IS NULL OR owner_id = $2) ORDER BY owner_id NULLS FIRST`, id, viewer)
}

// FindRecorded is Find for a work that has a paper, rather than being only cited or reserved.
func FindRecorded(ctx context.Context, db postgres.DB, viewer account.UserID, id paper.ID) (WorkID, error) {
	work, err := Find(ctx, db, viewer, id)
	if err != nil {
		return 0, err
	}
	return postgres.Value[WorkID](ctx, db, `SELECT work_id FROM visible_papers($1) WHERE work_id = $2`, viewer, work)
}

// Versions returns the records of a work that the viewer may see, without bodies and references.
func Versions(ctx context.Context, db postgres.DB, viewer account.UserID, work WorkID) ([]paper.Record, error) {
	return postgres.Column[paper.Record](ctx, db, `
		SELECT head FROM records WHERE work_id = $1 AND (owner_id IS NULL OR owner_id = $2) ORDER BY id`, work, viewer)
}

// IDs returns the identifiers of all of a work's versions that the viewer knows.
func IDs(ctx context.Context, db postgres.DB, viewer account.UserID, work WorkID) ([]paper.ID, error) {
	return postgres.Column[paper.ID](ctx, db, `
		SELECT key FROM work_keys WHERE work_id = $1 AND (owner_id IS NULL OR owner_id = $2) AND key ~ '^(doi|arxiv|pmid|openalex):'
		GROUP BY key ORDER BY array_position('{doi,arxiv,pmid,openalex}', split_part(key, ':', 1)), key`, work, viewer)
}
