package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/query"
	"citewatch/domain/search"
	"citewatch/domain/text"
)

const (
	searchQueries  = 300
	resultsOnAPage = 25
	deepPage       = 40
)

// searchForms mean the same to citewatch and to websearch_to_tsquery. Each is filled with three consecutive words of a title.
var searchForms = []string{`%[1]s`, `%[1]s %[2]s`, `%[1]s %[2]s %[3]s`, `"%[1]s %[2]s"`, `%[1]s OR %[3]s`, `%[1]s -%[3]s`}

// The baseline has a table to itself. Like citewatch it counts the matches, but it makes no snippets and knows no private papers.
const (
	tsRankTable = `
		CREATE TABLE ts_papers AS
		SELECT id, setweight(to_tsvector('english', title), 'A') || to_tsvector('english', abstract) AS words FROM papers;
		CREATE INDEX ON ts_papers USING gin (words)`
	tsRankPage = `
		SELECT title, authors, date, venue, abstract, total FROM (
			SELECT id, ts_rank(words, websearch_to_tsquery('english', $1)) AS rank, count(*) OVER () AS total
			FROM ts_papers WHERE words @@ websearch_to_tsquery('english', $1) ORDER BY rank DESC, id LIMIT $2 OFFSET $3) page
		JOIN papers USING (id) ORDER BY rank DESC, id`
)

func (speedTask) timeSearch(ctx context.Context, corpus []paper.Record) error {
	queries := searchesFrom(corpus)
	if len(queries) == 0 {
		return errors.New("no title has three words in a row to search for")
	}
	return withDatabase(ctx, func(pool *pgxpool.Pool) (err error) {
		if _, err := importRecords(ctx, pool, corpus, true); err != nil {
			return err
		}
		for _, statement := range []string{tsRankTable, `VACUUM ANALYZE`} {
			if err := postgres.Exec(ctx, pool, statement); err != nil {
				return err
			}
		}
		if err := compareSearches(ctx, pool, queries); err != nil {
			return err
		}
		return timeExtremeSearches(ctx, pool)
	})
}

// searchesFrom draws queries from titles, so that a word is searched for as often as titles use it. A corpus always gives the same ones.
func searchesFrom(corpus []paper.Record) []string {
	random := rand.New(rand.NewPCG(1, 1))
	var queries []string
	for _, i := range random.Perm(len(corpus)) {
		words := text.Words(corpus[i].Title)
		words = words[random.IntN(len(words)+1):]
		usable := len(words) >= 3 && !slices.ContainsFunc(words[:3], text.IsStopWord) && !slices.Contains(words[:3], "a")
		if usable && len(queries) < searchQueries {
			queries = append(queries, fmt.Sprintf(searchForms[len(queries)%len(searchForms)], words[0], words[1], words[2]))
		}
	}
	return queries
}

func citewatchSearch(ctx context.Context, pool *pgxpool.Pool, typed string, page library.Page) error {
	q, err := query.Parse(typed)
	if err != nil {
		return err
	}
	_, _, err = search.Page(ctx, pool, library.Public, search.Request{Query: q}, page)
	return err
}

// compareSearches has citewatch and ts_rank take turns, so that whatever else the machine does slows both.
func compareSearches(ctx context.Context, pool *pgxpool.Pool, queries []string) error {
	for _, number := range []int{1, deepPage} {
		page := library.Page{Offset: (number - 1) * resultsOnAPage, Size: resultsOnAPage}
		var ours, theirs []float64
		for _, typed := range queries {
			our, ourErr := betterOfTwo(func() error { return citewatchSearch(ctx, pool, typed, page) })
			their, theirErr := betterOfTwo(func() error { return postgres.Exec(ctx, pool, tsRankPage, typed, page.Size, page.Offset) })
			if err := errors.Join(ourErr, theirErr); err != nil {
				return fmt.Errorf("searching for %s: %w", typed, err)
			}
			ours, theirs = append(ours, our), append(theirs, their)
		}
		for _, percent := range []int{50, 95} {
			work := fmt.Sprintf("page %d of %d searches, %dth percentile, beside ts_rank", number, len(queries), percent)
			reportBeside(work, inMilliseconds, 1000*percentile(ours, percent), 1000*percentile(theirs, percent))
		}
	}
	return nil
}

// betterOfTwo returns the seconds of the quicker of two tries.
func betterOfTwo(do func() error) (float64, error) {
	first, firstErr := timed(do)
	second, secondErr := timed(do)
	return min(first, second), errors.Join(firstErr, secondErr)
}

func timeExtremeSearches(ctx context.Context, pool *pgxpool.Pool) error {
	for _, extreme := range []struct{ name, typed string }{
		{"1,000 terms", strings.Repeat("model OR ", 999) + "data"},
		{"200 nested brackets", strings.Repeat("(", 200) + "model" + strings.Repeat(")", 200)},
	} {
		took, err := timed(func() error { return citewatchSearch(ctx, pool, extreme.typed, library.Page{Size: resultsOnAPage}) })
		outcome := "answered"
		if _, refused := errors.AsType[*query.Error](err); refused {
			outcome = "refused"
		} else if err != nil {
			return fmt.Errorf("a search of %s: %w", extreme.name, err)
		}
		report(fmt.Sprintf("a search of %s, which is %s", extreme.name, outcome), inMilliseconds, 1000*took)
	}
	return nil
}
