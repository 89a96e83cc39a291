package library

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
)

// A view is a work as everyone, or one owner of private records, sees it. Indexing stores it as a paper.
type view struct {
	viewKey
	id      PaperID
	record  paper.Record     // all its records put together
	records []digestedRecord // the best first
	facts   []Fact
	digest  []byte
	textKey textKey
}

type viewKey struct {
	Work  WorkID
	Owner account.UserID
}

// A digestedRecord is a whole record, with the digest under which it is stored.
type digestedRecord struct {
	paper.Record
	digest []byte
}

func withoutDigests(records []digestedRecord) []paper.Record {
	bare := make([]paper.Record, len(records))
	for i, r := range records {
		bare[i] = r.Record
	}
	return bare
}

// viewOf puts records together, the one that outranks the others first.
func viewOf(records ...digestedRecord) view {
	v := view{record: paper.Combine(withoutDigests(records)), records: records}
	v.textKey = textKeyOf(v.record)
	return v
}

type storedRecord struct {
	viewKey
	Digest    []byte
	Head      paper.Record
	Sections  []paper.Section
	Refs      []paper.Reference
	Announced []Fact
}

// loadViews puts the works' records together. Public records outrank private ones.
func loadViews(ctx context.Context, db postgres.DB, works []WorkID) ([]view, error) {
	stored, err := postgres.All[storedRecord](ctx, db, `
		SELECT r.work_id AS work, coalesce(r.owner_id, 0) AS owner, digest, head, sections, refs,
		       ARRAY (SELECT u.kind FROM work_keys k JOIN updates u USING (key)
		              WHERE k.work_id = r.work_id AND (k.owner_id IS NULL OR k.owner_id = r.owner_id)) AS announced
		FROM records r WHERE r.work_id = ANY ($1) ORDER BY r.work_id, r.owner_id NULLS FIRST, r.id DESC`, works)
	if err != nil {
		return nil, fmt.Errorf("read records: %w", err)
	}
	var views []view
	var public view
	for len(stored) > 0 {
		first, count := stored[0], 1
		for count < len(stored) && stored[count].viewKey == first.viewKey {
			count++
		}
		records := byRank(stored[:count])
		stored = stored[count:]

		facts := factsOf(withoutDigests(records), first.Announced)
		addsToPublic := public.Work == first.Work
		if addsToPublic {
			records, facts = slices.Concat(public.records, records), public.facts
		}
		v := viewOf(records...)
		v.viewKey = first.viewKey
		v.facts = facts
		v.digest = digestOf(v.record, facts...)
		if v.Owner == Public {
			v.id = PaperID(v.Work)
			public = v
		} else if addsToPublic && bytes.Equal(v.digest, public.digest) {
			continue // the owner's records add nothing
		}
		views = append(views, v)
	}
	return views, nil
}

// rankOf is lowest for the records that count most: published versions, then preprints, then what was read from a PDF.
func rankOf(r paper.Record) int {
	switch {
	case r.FromPDF:
		return 2
	case r.IsPreprint():
		return 1
	}
	return 0
}

// byRank orders one owner's records, which come newest first.
func byRank(stored []storedRecord) []digestedRecord {
	records := make([]digestedRecord, len(stored))
	for i, s := range stored {
		records[i] = digestedRecord{s.Head, s.Digest}
		records[i].Sections, records[i].References = s.Sections, s.Refs
	}
	slices.SortStableFunc(records, func(a, b digestedRecord) int { return rankOf(a.Record) - rankOf(b.Record) })
	return records
}

// Records returns each paper's records put together, with its body.
func Records(ctx context.Context, db postgres.DB, papers []PaperID) (map[PaperID]paper.Record, error) {
	views, err := viewsOf(ctx, db, papers)
	records := make(map[PaperID]paper.Record, len(views))
	for _, v := range views {
		records[v.id] = v.record
	}
	return records, err
}

// viewsOf returns the views that some papers were made from.
func viewsOf(ctx context.Context, db postgres.DB, papers []PaperID) ([]view, error) {
	wanted, err := postgres.All[indexedPaper](ctx, db, `
		SELECT work_id AS work, coalesce(owner_id, 0) AS owner, id FROM papers WHERE id = ANY ($1)`, papers)
	if err != nil {
		return nil, fmt.Errorf("find papers' works: %w", err)
	}
	ids := make(map[viewKey]PaperID, len(wanted))
	works := make([]WorkID, len(wanted))
	for i, p := range wanted {
		ids[p.viewKey], works[i] = p.ID, p.Work
	}
	views, err := loadViews(ctx, db, works)
	for i := range views {
		views[i].id = ids[views[i].viewKey]
	}
	return slices.DeleteFunc(views, func(v view) bool { return v.id == 0 }), err
}
