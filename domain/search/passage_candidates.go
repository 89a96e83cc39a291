package search

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/query"
	"citewatch/domain/text/period"
)

// A candidate is a paper that a passage may refer to.
type candidate struct {
	PaperID                   library.PaperID
	WorkID                    library.WorkID
	Date                      paper.Date
	Authors                   string // as paper.Byline spells them
	TitleStems, AbstractStems string

	// shared are the passage's terms that it has.
	shared []sharedTerm
	// neighbours are the papers of the shortlist that are most like it.
	neighbours []neighbour
	// times are those that its title and abstract mention.
	times []period.Mention
}

// maxCandidates bounds the papers that are scored for their words, and again those for their authors.
const maxCandidates = 5000

// loadCandidates returns the papers that have one of the passage's rarer words, or any of its words and an author whom it names.
func loadCandidates(ctx context.Context, db postgres.DB, viewer account.UserID, p Passage, stats statistics) ([]*candidate, error) {
	stems := p.stems()
	slices.SortStableFunc(stems, func(a, b string) int { return cmp.Compare(stats.Having[a], stats.Having[b]) })
	// The rarer words are as many as together have at most maxCandidates papers, but at least one that some paper has.
	taken, reached := 0, 0
	for _, stem := range stems {
		if reached > 0 && reached+stats.Having[stem] > maxCandidates {
			break
		}
		taken++
		reached += stats.Having[stem]
	}
	rarer := anyWordOf(stems[:taken])
	commoner := anyWordOf(stems[taken:])
	authors := p.anyAuthor()
	var queries []query.Query
	if len(rarer) > 0 {
		queries = append(queries, rarer)
	}
	switch {
	case len(authors) > 0 && len(rarer) == 0:
		queries = append(queries, authors)
	case len(authors) > 0 && len(commoner) > 0:
		queries = append(queries, query.All{authors, commoner, query.Not{Query: rarer}})
	}

	var candidates []*candidate
	for _, q := range queries {
		matches, err := Request{Query: q}.condition(ctx, db, viewer)
		if err != nil {
			return nil, err
		}
		sql := `SELECT paper_id, work_id, date, authors, title_stems, abstract_stems FROM paper_words w
			WHERE ` + matches.SQL + ` ORDER BY date DESC, work_id DESC LIMIT ` + matches.Parameter(maxCandidates)
		found, err := throughIndex(ctx, db, pgx.RowToAddrOfStructByName[candidate], sql, matches.Args...)
		if err != nil {
			return nil, fmt.Errorf("find papers for a passage: %w", err)
		}
		candidates = append(candidates, found...)
	}
	return candidates, nil
}

// loadTimes reads the time expressions of the candidates that have any word like a year.
func loadTimes(ctx context.Context, db postgres.DB, candidates []*candidate) error {
	dated := map[library.PaperID]*candidate{}
	var ids []library.PaperID
	for _, c := range candidates {
		if period.MayMention(c.TitleStems) || period.MayMention(c.AbstractStems) {
			dated[c.PaperID] = c
			ids = append(ids, c.PaperID)
		}
	}
	summaries, err := postgres.All[struct {
		ID   library.PaperID
		Text string
	}](ctx, db, `SELECT id, title || '. ' || abstract AS text FROM papers WHERE id = ANY ($1)`, ids)
	if err != nil {
		return fmt.Errorf("read the times that papers mention: %w", err)
	}
	for _, summary := range summaries {
		dated[summary.ID].times = period.Find(summary.Text)
	}
	return nil
}
