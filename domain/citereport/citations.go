package citereport

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"citewatch/domain/library"
	"citewatch/domain/postgres"
)

// A Citation is one paper citing one of the subject's. Neither has its abstract.
type Citation struct {
	Citing, Cited library.Paper
	Authorship    Authorship
	// Sentences are known only where the citing paper's text is.
	Sentences []string
}

// Quoted returns a page of the citations whose sentences are known, newest first, and how many there are.
func (r Report) Quoted(ctx context.Context, db postgres.DB, page library.Page) ([]Citation, int, error) {
	quoted := slices.DeleteFunc(slices.Clone(r.citations), func(c citation) bool { return !slices.Contains(c.by.Quoted, c.of.WorkID) })
	described, err := r.describe(ctx, db, library.Cut(quoted, page))
	return described, len(quoted), err
}

// Of returns one of the report's papers, a page of its citations, newest first, and how many those are.
func (r Report) Of(ctx context.Context, db postgres.DB, work library.WorkID, page library.Page) (library.Paper, []Citation, int, error) {
	at := slices.IndexFunc(r.Rows, func(row Row) bool { return row.WorkID == work })
	if at < 0 {
		return library.Paper{}, nil, 0, postgres.ErrNotFound
	}
	own := slices.DeleteFunc(slices.Clone(r.citations), func(c citation) bool { return c.of.WorkID != work })
	described, err := r.describe(ctx, db, library.Cut(own, page))
	return r.Rows[at].Paper, described, len(own), err
}

// Each gives all the report's citations, newest first, of which it reads a few at a time. It ends with its first error.
func (r Report) Each(ctx context.Context, db postgres.DB) iter.Seq2[Citation, error] {
	const atOnce = 1000
	return func(yield func(Citation, error) bool) {
		for some := range slices.Chunk(r.citations, atOnce) {
			described, err := r.describe(ctx, db, some)
			if err != nil {
				yield(Citation{}, err)
				return
			}
			for _, c := range described {
				if !yield(c, nil) {
					return
				}
			}
		}
	}
}

// describe adds titles, links and citing sentences to citations.
// What was counted stays as it was, even if a paper has merged or gone since.
func (r Report) describe(ctx context.Context, db postgres.DB, citations []citation) ([]Citation, error) {
	if len(citations) == 0 {
		return nil, nil
	}
	citing := make([]library.WorkID, len(citations))
	cited := make([]library.WorkID, len(citations))
	for i, c := range citations {
		citing[i], cited[i] = c.by.WorkID, c.of.WorkID
	}
	rows, err := postgres.All[struct {
		library.Paper
		Place     int
		Sentences []string
	}](ctx, db, `
		SELECT place, p.*, (SELECT reference->'contexts' FROM citations WHERE paper_id = p.id AND cited_id = pair.cited) AS sentences
		FROM unnest($2::bigint[], $3::bigint[]) WITH ORDINALITY pair (citing, cited, place),
		     LATERAL (SELECT id, title, link, doi, arxiv, pmid, facts FROM visible_papers($1)
		              WHERE work_id = coalesce((SELECT work_id FROM work_redirects WHERE old_id = citing), citing) LIMIT 1) p`,
		r.user.ID, citing, cited)
	if err != nil {
		return nil, fmt.Errorf("describe citations: %w", err)
	}
	described := make([]Citation, len(citations))
	for _, row := range rows {
		described[row.Place-1] = Citation{Citing: row.Paper, Sentences: row.Sentences}
	}
	for i, c := range citations {
		d := &described[i]
		d.Cited, d.Authorship = *c.of, c.kinship
		d.Citing.WorkID, d.Citing.Private = c.by.WorkID, c.by.Private
		d.Citing.Authors, d.Citing.Date, d.Citing.Venue = c.by.Authors, c.by.Date, c.by.Venue
	}
	return described, nil
}
