package poll

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// PageOrigin is the origin of what a page says of a paper. Such a record is always private.
const PageOrigin = "page"

// AddSightings adds works to what an interest has seen. If news is set, those that it had not seen become hits.
// It takes the identity lock, so it comes before anything else that tx writes.
func AddSightings(ctx context.Context, tx pgx.Tx, interest profile.Interest, works []library.WorkID, news bool) error {
	if err := library.LockIdentity(ctx, tx); err != nil {
		return err
	}
	unseen, err := postgres.Column[library.WorkID](ctx, tx, `
		INSERT INTO sightings (interest_id, version, work_id, news)
		SELECT i.id, $2, w.id, $4 FROM `+sameVersion+` i, unnest($3::bigint[]) WITH ORDINALITY found (id, place)
		LEFT JOIN work_redirects r ON r.old_id = found.id JOIN works w ON w.id = coalesce(r.work_id, found.id) ORDER BY place
		ON CONFLICT DO NOTHING RETURNING work_id`, interest.ID, interest.Version, works, news)
	if err != nil {
		return fmt.Errorf("note what a poll found: %w", err)
	}
	if !news {
		return nil
	}
	return library.MakeNews(ctx, tx, interest.UserID, unseen)
}

// SeenTitle reports whether an interest has already found a paper with this title.
func SeenTitle(ctx context.Context, db postgres.DB, interest profile.Interest, title string) (bool, error) {
	if !paper.HasDistinctiveTitle(title) {
		return false, nil
	}
	return postgres.Value[bool](ctx, db, `
		SELECT EXISTS (SELECT FROM sightings JOIN records r USING (work_id)
		               WHERE interest_id = $1 AND sightings.version = $2 AND title_key = $3 AND (owner_id IS NULL OR owner_id = $4))`,
		interest.ID, interest.Version, paper.TitleKey(title), interest.UserID)
}

// Seen returns a page of the works that an interest has found, news first, and how many there are.
func Seen(ctx context.Context, db postgres.DB, interest profile.Interest, page library.Page) ([]library.Paper, int, error) {
	works, err := postgres.Column[library.WorkID](ctx, db, `
		SELECT work_id FROM sightings WHERE interest_id = $1 AND version = $2
		ORDER BY CASE WHEN news THEN seen_at END DESC NULLS LAST, seen_at, work_id LIMIT $3 OFFSET $4`,
		interest.ID, interest.Version, page.Size, page.Offset)
	if err != nil {
		return nil, 0, err
	}
	total, err := postgres.Value[int](ctx, db, `
		SELECT count(*) FROM sightings WHERE interest_id = $1 AND version = $2`, interest.ID, interest.Version)
	if err != nil {
		return nil, 0, err
	}
	papers, err := library.InOrder(ctx, db, interest.UserID, works)
	return papers, total, err
}
