package library

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/text"
)

// A Paper is a work as one viewer sees it.
type Paper struct {
	ID       PaperID // 0 for a work that is only cited, or still being looked up
	WorkID   WorkID
	Private  bool // only the viewer's own records tell of it
	Title    string
	Authors  []string
	Date     paper.Date
	Venue    string
	Abstract string // cut at MaxAbstract
	Link     string
	DOI      string
	ArXiv    string
	PMID     string
	Facts    []Fact
	CitedBy  int // public papers
	Marks    Marks
}

// Marks are what the viewer has done with a work.
type Marks struct {
	Saved, Read, Dismissed, Imported bool
	Notes
}

// Notes are what the viewer has written about a work.
type Notes struct {
	Tags []string
	Note string
}

// Empty reports whether nothing is written.
func (n Notes) Empty() bool { return len(n.Tags) == 0 && n.Note == "" }

// Has reports whether a fact is known of the paper.
func (p Paper) Has(fact Fact) bool { return slices.Contains(p.Facts, fact) }

// Record returns what the paper shows, as a record.
func (p Paper) Record() paper.Record {
	return paper.Record{Title: p.Title, Authors: p.Authors, Date: p.Date, Venue: p.Venue, Abstract: p.Abstract,
		DOI: p.DOI, ArXiv: p.ArXiv, PMID: p.PMID, URL: p.Link}
}

// paperColumns are those of a Paper, from papers p. They need the viewer as $1.
var paperColumns = `p.id, p.work_id, p.owner_id IS NOT NULL AND (SELECT id FROM papers WHERE id = p.work_id) IS NULL AS private,
	p.title, p.authors, p.date, p.venue, ` + shownAbstract + ` AS abstract,
	p.link, p.doi, p.arxiv, p.pmid, p.facts, (SELECT count(*) FROM citations WHERE cited_id = p.work_id AND public) AS cited_by,
	coalesce((SELECT to_json(m) FROM marks m WHERE m.user_id = $1 AND m.work_id = p.work_id), '{}') AS marks`

// Newest returns the latest papers, and how many public ones there are.
func Newest(ctx context.Context, db postgres.DB, viewer account.UserID, limit int) ([]Paper, int, error) {
	papers, err := postgres.All[Paper](ctx, db, `
		SELECT `+paperColumns+` FROM visible_papers($1) p ORDER BY date DESC, id DESC LIMIT $2`, viewer, limit)
	if err != nil {
		return nil, 0, fmt.Errorf("list the newest papers: %w", err)
	}
	size, err := Size(ctx, db)
	return papers, size, err
}

// Size returns the number of public papers.
func Size(ctx context.Context, db postgres.DB) (int, error) {
	return postgres.Value[int](ctx, db, `SELECT papers FROM library_size`)
}

// CommonStems returns those of some stems that more than one public paper in fifty has, and more than a handful.
func CommonStems(ctx context.Context, db postgres.DB, stems []string) (map[string]bool, error) {
	return postgres.Value[map[string]bool](ctx, db, `
		SELECT coalesce(json_object_agg(stem, true), '{}') FROM terms
		WHERE stem IN (SELECT unnest($1::text[])) AND papers > (SELECT greatest(papers / 50, 10) FROM library_size)`, stems)
}

// Get returns one work, under its present id if it has merged.
func Get(ctx context.Context, db postgres.DB, viewer account.UserID, work WorkID) (Paper, error) {
	current, err := CurrentIDs(ctx, db, []WorkID{work})
	if err != nil {
		return Paper{}, err
	}
	return getCurrent(ctx, db, viewer, current[0])
}

func getCurrent(ctx context.Context, db postgres.DB, viewer account.UserID, work WorkID) (Paper, error) {
	papers, err := Papers(ctx, db, viewer, []WorkID{work})
	found, ok := papers[work]
	if err == nil && !ok {
		err = postgres.ErrNotFound
	}
	return found, err
}

// Papers returns those of the works that the viewer may see. A work without a
// record is described by the fullest reference to it, or else by its identifier.
func Papers(ctx context.Context, db postgres.DB, viewer account.UserID, works []WorkID) (map[WorkID]Paper, error) {
	recorded, err := postgres.All[Paper](ctx, db, `SELECT `+paperColumns+` FROM visible_papers($1) p WHERE work_id = ANY ($2)`, viewer, works)
	if err != nil {
		return nil, fmt.Errorf("read papers: %w", err)
	}
	papers := make(map[WorkID]Paper, len(works))
	for _, p := range recorded {
		papers[p.WorkID] = p
	}
	rest := slices.DeleteFunc(slices.Clone(works), func(work WorkID) bool { return work == 0 || papers[work].ID != 0 })
	if len(rest) == 0 {
		return papers, nil
	}
	unrecorded, err := unrecordedPapers(ctx, db, viewer, rest)
	if err != nil {
		return nil, fmt.Errorf("read works that have no record: %w", err)
	}
	for _, p := range unrecorded {
		papers[p.WorkID] = p
	}
	return papers, nil
}

// unrecordedPapers describes works that are only cited or reserved.
func unrecordedPapers(ctx context.Context, db postgres.DB, viewer account.UserID, works []WorkID) (papers []Paper, err error) {
	cited, err := postgres.All[struct {
		WorkID    WorkID
		Reference paper.Reference
		Keys      []paper.ID
		CitedBy   int
		Marks     Marks
	}](ctx, db, `
		SELECT w.id AS work_id,
		       coalesce((SELECT c.reference FROM citations c JOIN visible_papers($1) p ON p.id = c.paper_id WHERE c.cited_id = w.id
		                 ORDER BY c.reference->>'title' IS NULL, c.reference->>'raw' IS NULL, c.public DESC, c.paper_id LIMIT 1), '{}') AS reference,
		       ARRAY (SELECT key FROM work_keys WHERE work_id = w.id AND (owner_id IS NULL OR owner_id = $1)
		              AND key ~ '^(arxiv|doi|openalex|pmid|url):' ORDER BY key) AS keys,
		       (SELECT count(*) FROM citations WHERE cited_id = w.id AND public) AS cited_by,
		       coalesce((SELECT to_json(m) FROM marks m WHERE m.user_id = $1 AND m.work_id = w.id), '{}') AS marks
		FROM works w WHERE w.id = ANY ($2) AND (w.owner_id IS NULL OR w.owner_id = $1)`, viewer, works)
	for _, c := range cited {
		p := citedOnly(c.Reference, c.Keys)
		p.WorkID, p.CitedBy, p.Marks = c.WorkID, c.CitedBy, c.Marks
		papers = append(papers, p)
	}
	return papers, err
}

// citedOnly describes a work without a record by a reference to it and by its identifiers. Either may be empty.
func citedOnly(ref paper.Reference, ids []paper.ID) Paper {
	p := Paper{Title: text.Shorten(cmp.Or(ref.Title, ref.Raw), maxTitleBytes)}
	if ref.Title != "" {
		p.Authors, p.Date = ref.Authors, paper.NewDate(ref.Year, 0, 0)
	}
	for _, id := range ids {
		p.Title, p.Link = cmp.Or(p.Title, id.Label()), cmp.Or(p.Link, id.URL())
		named := id.Record("")
		p.DOI = cmp.Or(p.DOI, named.DOI)
		p.ArXiv = cmp.Or(p.ArXiv, named.ArXiv)
		p.PMID = cmp.Or(p.PMID, named.PMID)
	}
	p.Title = cmp.Or(p.Title, "An unnamed work")
	return p
}

// VisiblePapers returns the papers by which the viewer sees those of the works that have a record, each with its work.
func VisiblePapers(ctx context.Context, db postgres.DB, viewer account.UserID, works []WorkID) (map[PaperID]WorkID, error) {
	return postgres.Value[map[PaperID]WorkID](ctx, db, `
		SELECT coalesce(json_object_agg(id, work_id), '{}') FROM visible_papers($1) WHERE work_id = ANY ($2)`, viewer, works)
}

// WorksOfPapers returns the work of each paper.
func WorksOfPapers(ctx context.Context, db postgres.DB, papers []PaperID) (map[PaperID]WorkID, error) {
	return postgres.Value[map[PaperID]WorkID](ctx, db, `
		SELECT coalesce(json_object_agg(id, work_id), '{}') FROM papers WHERE id = ANY ($1)`, papers)
}

// InOrder is Papers as a list in the order of works.
func InOrder(ctx context.Context, db postgres.DB, viewer account.UserID, works []WorkID) ([]Paper, error) {
	found, err := Papers(ctx, db, viewer, works)
	var papers []Paper
	for _, work := range works {
		if p, ok := found[work]; ok {
			papers = append(papers, p)
		}
	}
	return papers, err
}
