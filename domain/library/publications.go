package library

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
)

// RecordID identifies a record until its origin replaces it.
type RecordID int64

// A Publication is one version of a work, such as the preprint or the journal article.
type Publication struct {
	Record  paper.Record   // its records put together, without body and references
	Records []StoredRecord // newest first
	Origins []string
	Private bool // only the viewer's own records tell of it
}

// StoredRecord is a record as its origin gave it.
type StoredRecord struct {
	ID      RecordID
	Private bool
	Origin  string
	Head    paper.Record
}

// PublicRecords returns the ids by which a publication is split off.
func (p Publication) PublicRecords() (ids []RecordID) {
	for _, r := range p.Records {
		if !r.Private {
			ids = append(ids, r.ID)
		}
	}
	return ids
}

// Publications returns the versions of a work that the viewer may see, oldest first.
// It is empty for a work that is only cited.
func Publications(ctx context.Context, db postgres.DB, viewer account.UserID, work WorkID) ([]Publication, error) {
	stored, err := postgres.All[StoredRecord](ctx, db, `
		SELECT id, owner_id IS NOT NULL AS private, origin, head FROM records
		WHERE work_id = coalesce((SELECT work_id FROM work_redirects WHERE old_id = $1), $1) AND (owner_id IS NULL OR owner_id = $2)
		ORDER BY private, id DESC`, work, viewer)
	if err != nil {
		return nil, fmt.Errorf("read the records of work %d: %w", work, err)
	}
	var shared, own []paper.Record
	for _, r := range stored {
		if r.Private {
			own = append(own, r.Head)
		} else {
			shared = append(shared, r.Head)
		}
	}
	var publications []Publication
	for _, group := range paper.GroupPublications(shared, own) {
		slices.Sort(group)
		p := Publication{Private: stored[group[0]].Private}
		var heads []paper.Record
		for _, i := range group {
			r := stored[i]
			if !slices.Contains(p.Origins, r.Origin) {
				p.Origins = append(p.Origins, r.Origin)
			}
			p.Records = append(p.Records, r)
			heads = append(heads, r.Head)
		}
		p.Record = paper.Combine(heads)
		publications = append(publications, p)
	}
	slices.SortFunc(publications, func(a, b Publication) int {
		return cmp.Or(cmp.Compare(a.Record.Date, b.Record.Date), cmp.Compare(a.Records[0].ID, b.Records[0].ID))
	})
	return publications, nil
}
