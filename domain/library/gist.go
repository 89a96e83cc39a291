package library

import (
	"context"
	"fmt"

	"citewatch/domain/account"
	"citewatch/domain/postgres"
)

// A Gist is enough of a paper to tell what it is about.
type Gist struct {
	ID              PaperID // 0 for a work that is only cited, or still being looked up
	WorkID          WorkID
	Title, Abstract string
}

// Gists returns those of the works that the viewer can see, in their order. The more they are, the less of each abstract
// it gives, so that a whole library fits in memory.
func Gists(ctx context.Context, db postgres.DB, viewer account.UserID, works []WorkID) ([]Gist, error) {
	const (
		lettersInAll      = 12_000_000
		lettersOfTitle    = 300
		lettersOfAbstract = 4000
	)
	gists, err := postgres.All[Gist](ctx, db, `
		SELECT coalesce(p.id, 0) AS id, w.id AS work_id,
		       coalesce(left(p.title, $3), '') AS title, coalesce(left(p.abstract, $4), '') AS abstract
		FROM unnest($2::bigint[]) WITH ORDINALITY wanted (id, place) JOIN works w USING (id) LEFT JOIN visible_papers($1) p ON p.work_id = w.id
		WHERE w.owner_id IS NULL OR w.owner_id = $1 ORDER BY place`,
		viewer, works, lettersOfTitle, min(lettersOfAbstract, lettersInAll/max(len(works), 1)))
	if err != nil {
		return nil, fmt.Errorf("read the gists of papers: %w", err)
	}
	return gists, nil
}
