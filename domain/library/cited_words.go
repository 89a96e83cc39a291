package library

import (
	"cmp"
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/query"
	"citewatch/domain/text"
)

// A citedDescription is what a paper's bibliography says of a work.
type citedDescription struct {
	citing PaperID
	work   WorkID
	*paper.Reference
}

// Search reads no more than this of a reference.
const maxCitedTitle, maxCitedAuthors = 1000, 100

// indexCited lets search find the works that have no paper, by the first reference that describes each.
func indexCited(ctx context.Context, tx pgx.Tx, owner account.UserID, descriptions []citedDescription) error {
	best := map[WorkID]citedDescription{}
	var works []WorkID
	for _, d := range descriptions {
		switch earlier, seen := best[d.work]; {
		case !seen && cmp.Or(d.Title, d.Raw) != "":
			best[d.work] = d
			works = append(works, d.work)
		case seen && earlier.Title == "" && d.Title != "":
			best[d.work] = d
		}
	}
	if len(works) == 0 {
		return nil
	}
	// Subqueries with LIMIT stay one look-up in an index for each work. During a first import the planner
	// believes the tables to be tiny, and would answer NOT EXISTS by scanning them.
	unknown, err := postgres.Column[WorkID](ctx, tx, `
		SELECT work FROM unnest($1::bigint[]) work
		WHERE (SELECT 1 FROM papers WHERE work_id = work AND owner_id IS NULL LIMIT 1) IS NULL
		  AND (SELECT 1 FROM cited_words WHERE work_id = work AND (owner_id IS NULL OR owner_id = $2) LIMIT 1) IS NULL`, works, owner)
	if err != nil {
		return fmt.Errorf("index cited works: %w", err)
	}
	rows := make([][]any, len(unknown))
	for i, work := range unknown {
		cited := citedOnly(*best[work].Reference, nil)
		document := query.AnalyseCited(text.Shorten(cited.Title, maxCitedTitle), cited.Authors[:min(len(cited.Authors), maxCitedAuthors)])
		rows[i] = wordRow(best[work].citing, viewKey{work, owner}, cited.Date, wordValues(document))
	}
	return postgres.Copy(ctx, tx, "cited_words", wordColumns(), rows)
}
