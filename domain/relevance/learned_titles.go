package relevance

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/text"
)

// TitleReferences gives words to the references that are labelled with a bare identifier, as those of many publishers are.
// A work whose title nobody has given is named by its place in a paper that the profile learns from.
func (l *Learned) TitleReferences(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID) (err error) {
	for _, traits := range [][]Trait{l.References, l.Struck} {
		for at, t := range traits {
			number, isReference := strings.CutPrefix(t.Feature, referenceSign)
			work, _ := strconv.ParseInt(number, 10, 64) // what is no number is no work
			if isReference && isBare(t.Label) {
				if traits[at].Label, err = titleOfCited(ctx, db, user, id, library.WorkID(work)); err != nil {
					return err
				}
			}
		}
	}
	for at, p := range l.Proposals {
		if p.WorkID != 0 && isBare(p.Label) {
			if l.Proposals[at].Label, err = titleOfCited(ctx, db, user, id, p.WorkID); err != nil {
				return err
			}
		}
	}
	return nil
}

func isBare(label string) bool {
	return label == "" || paper.ParseID(label) != "" || paper.PageID(label) != "" && !strings.Contains(label, " ")
}

func titleOfCited(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID, work library.WorkID) (string, error) {
	papers, err := library.Papers(ctx, db, user, []library.WorkID{work})
	if title := papers[work].Title; err != nil || !isBare(title) {
		return title, err
	}
	// The place is counted as the citing paper's page lists its references.
	citing, err := postgres.One[struct {
		Title string
		Place int
	}](ctx, db, `
		SELECT p.title, (SELECT count(*) FROM citations o WHERE o.paper_id = c.paper_id AND (o.position, o.cited_id) <= (c.position, c.cited_id)) AS place
		FROM citations c JOIN visible_papers($1) p ON p.id = c.paper_id
		WHERE c.cited_id = $3 AND EXISTS (SELECT FROM examples e WHERE e.profile_id = $2 AND e.work_id = p.work_id OFFSET 0)
		ORDER BY c.paper_id LIMIT 1`, user, id, work)
	if errors.Is(err, postgres.ErrNotFound) {
		return "A work whose title is not known", nil
	}
	if err != nil {
		return "", fmt.Errorf("find a paper that cites work %d: %w", work, err)
	}
	const enough = 100
	return fmt.Sprintf("Reference %d of “%s”", citing.Place, text.Shorten(citing.Title, enough)), nil
}
