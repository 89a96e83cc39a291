package library

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
)

// References returns a page of the works that a paper cites, in the order of its bibliography, and how many there are.
// A page of size 0 is the whole list.
func References(ctx context.Context, db postgres.DB, viewer account.UserID, citing PaperID, page Page) ([]Paper, int, error) {
	works, err := postgres.Column[WorkID](ctx, db, `SELECT cited_id FROM citations WHERE paper_id = $1 ORDER BY position, cited_id`, citing)
	if err != nil {
		return nil, 0, fmt.Errorf("list what paper %d cites: %w", citing, err)
	}
	papers, err := InOrder(ctx, db, viewer, Cut(works, page))
	return papers, len(works), err
}

// Citing returns a page of the papers that cite a work, newest first, and how many there are.
func Citing(ctx context.Context, db postgres.DB, viewer account.UserID, work WorkID, page Page) ([]Paper, int, error) {
	return CitingAny(ctx, db, viewer, []WorkID{work}, page)
}

// CitingAny is Citing for the papers that cite any of several works.
func CitingAny(ctx context.Context, db postgres.DB, viewer account.UserID, works []WorkID, page Page) ([]Paper, int, error) {
	found, err := postgres.One[struct {
		Total int
		IDs   []PaperID
	}](ctx, db, `
		WITH citing AS (SELECT id, date FROM visible_papers($1) WHERE id IN (SELECT paper_id FROM citations WHERE cited_id = ANY ($2)))
		SELECT count(*) AS total, ARRAY (SELECT id FROM citing ORDER BY date DESC, id DESC LIMIT $3 OFFSET $4) AS ids FROM citing`,
		viewer, works, page.Size, page.Offset)
	if err != nil {
		return nil, 0, fmt.Errorf("list the citing papers: %w", err)
	}
	papers, err := postgres.All[Paper](ctx, db, `
		SELECT `+paperColumns+` FROM papers p WHERE id = ANY ($2) ORDER BY date DESC, id DESC`, viewer, found.IDs)
	return papers, found.Total, err
}

// CitingSentences returns what each of the citing papers says where it cites a work.
func CitingSentences(ctx context.Context, db postgres.DB, work WorkID, citing []Paper) (map[PaperID][]string, error) {
	ids := make([]PaperID, len(citing))
	for i, p := range citing {
		ids[i] = p.ID
	}
	return postgres.Value[map[PaperID][]string](ctx, db, `
		SELECT coalesce(json_object_agg(paper_id, reference->'contexts'), '{}')
		FROM citations WHERE cited_id = $1 AND paper_id = ANY ($2)`, work, ids)
}

// A Year is how often a work was cited in it, and how often by its own authors. The year 0 has the papers without a date.
type Year struct{ Year, Citations, Own int }

// A YearCount adds citations up by the years of the citing papers.
type YearCount map[int]Year

// Add counts one citation.
func (c YearCount) Add(published paper.Date, own bool) {
	year := c[published.Year()]
	year.Year = published.Year()
	year.Citations++
	if own {
		year.Own++
	}
	c[year.Year] = year
}

// Years returns every year from the first to the last, and then the year 0 if it has any.
func (c YearCount) Years() (years []Year) {
	dated := slices.DeleteFunc(slices.Sorted(maps.Keys(c)), func(year int) bool { return year == 0 })
	if len(dated) > 0 {
		for year := dated[0]; year <= dated[len(dated)-1]; year++ {
			years = append(years, Year{year, c[year].Citations, c[year].Own})
		}
	}
	if undated, ok := c[0]; ok {
		years = append(years, undated)
	}
	return years
}

// CitationsByYear counts the papers that cite a work.
func CitationsByYear(ctx context.Context, db postgres.DB, viewer account.UserID, cited Paper) ([]Year, error) {
	citing, err := postgres.All[Paper](ctx, db, `
		SELECT p.date, p.authors FROM citations c JOIN visible_papers($1) p ON p.id = c.paper_id WHERE c.cited_id = $2`, viewer, cited.WorkID)
	if err != nil {
		return nil, fmt.Errorf("count citations by year: %w", err)
	}
	count, names, team := YearCount{}, paper.Names{}, paper.NewTeam(cited.Authors)
	for _, p := range citing {
		count.Add(p.Date, team.HasAny(names.Read(p.Authors)))
	}
	return count.Years(), nil
}

// A Cited is a work with the number of papers that cite it in some period.
type Cited struct {
	Paper
	Citations int
}

// MostCited returns the works that public papers cite most. If year is not 0, only the papers of that year count.
func MostCited(ctx context.Context, db postgres.DB, viewer account.UserID, year, limit int) ([]Cited, error) {
	cited, err := postgres.All[Cited](ctx, db, `
		SELECT cited_id AS work_id, count(*) AS citations FROM citations
		WHERE public AND ($1 = 0 OR paper_id IN (SELECT id FROM papers WHERE date >= $1::text AND date < ($1 + 1)::text))
		GROUP BY cited_id ORDER BY citations DESC, cited_id LIMIT $2`, year, limit)
	if err != nil {
		return nil, fmt.Errorf("find the most cited works: %w", err)
	}
	works := make([]WorkID, len(cited))
	for i, c := range cited {
		works[i] = c.WorkID
	}
	papers, err := Papers(ctx, db, viewer, works)
	for i := range cited {
		cited[i].Paper = papers[cited[i].WorkID]
	}
	return cited, err
}

// Years returns the years in which public papers appeared, the latest first.
func Years(ctx context.Context, db postgres.DB) ([]int, error) {
	// This steps from year to year through the index of dates, where DISTINCT would read every paper.
	return postgres.Column[int](ctx, db, `
		WITH RECURSIVE years (year) AS (
			SELECT left(max(date), 4) FROM papers WHERE owner_id IS NULL
			UNION ALL
			SELECT (SELECT left(max(date), 4) FROM papers WHERE owner_id IS NULL AND date < year) FROM years WHERE year <> '')
		SELECT year::int FROM years WHERE year <> ''`)
}
