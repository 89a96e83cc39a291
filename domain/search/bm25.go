package search

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/query"
)

// BM25's constants: how soon repeats stop adding, and how much a section's length counts against it.
const saturation, lengthEffect = 2.0, 0.75

// A weighting says how much a word counts in a section. The usual lengths, in bytes as stored, are fixed
// rather than averaged, so that a few full texts do not make every other paper look short.
type weighting struct {
	column             string
	weight, usualBytes float64
}

var weightings = map[query.Section]weighting{
	query.Title:    {"title_stems", 3, 70},
	query.Abstract: {"abstract_stems", 1, 1100},
	query.Body:     {"body", 0.2, 50_000},
}

// divisor returns a and b such that a count in a section of n bytes is divided by a + bn.
func (w weighting) divisor() (a, b float64) {
	return (1 - lengthEffect) / w.weight, lengthEffect / w.usualBytes / w.weight
}

// ofOne is what one occurrence counts for in a section of some length.
func (w weighting) ofOne(bytes int) float64 {
	a, b := w.divisor()
	return 1 / (a + b*float64(bytes))
}

// weigh is the SQL for a count in the section, after weight and length.
func (w weighting) weigh(count string) string {
	a, b := w.divisor()
	return fmt.Sprintf(`%s / (%g::float8 + %g::float8 * octet_length(w.%s))`, count, a, b, w.column)
}

// A long query is scored by this many of its phrases, the rarest.
const maxScoredPhrases = 32

// bm25 returns the SQL for the score of a row w, and adds its parameters to c. It is BM25F: the counts of a
// phrase in the sections are weighed and added before they saturate. Authors and venues only select.
func bm25(ctx context.Context, db postgres.DB, r Request, c *library.Condition) (string, error) {
	phrases := query.Phrases(r.Query)
	var stems []string
	for _, p := range phrases {
		stems = append(stems, stemsOf(p)...)
	}
	stats, err := readStatistics(ctx, db, stems)
	if err != nil {
		return "", err
	}
	slices.SortStableFunc(phrases, func(a, b query.Phrase) int {
		return cmp.Compare(stats.rarity(stemsOf(b)...), stats.rarity(stemsOf(a)...))
	})

	parts := []string{"0::float8"}
	for _, p := range phrases[:min(len(phrases), maxScoredPhrases)] {
		if count := weighedCount(p, c); count != "" {
			// This is count / (count + saturation), with the count worked out only once.
			rarity := c.Parameter(stats.rarity(stemsOf(p)...))
			parts = append(parts, fmt.Sprintf(`%s::float8 * (1 - %g::float8 / (%[2]g::float8 + %s))`, rarity, saturation, count))
		}
	}
	if r.CitedOnly {
		// A reference is little more than a title, so many tie on their words. How often each is cited counts too.
		const citedBy = `(SELECT count(*) FROM citations WHERE cited_id = w.work_id AND public)`
		return `(1 + ` + strings.Join(parts, " + ") + `) * ln(2::float8 + ` + citedBy + `)`, nil
	}
	return strings.Join(parts, " + "), nil
}

// weighedCount returns the SQL for a phrase's weighed count over its sections, or "" if none of them is scored.
func weighedCount(p query.Phrase, c *library.Condition) string {
	var counts []string
	for s := range p.In.All() {
		switch w := weightings[s]; s {
		case query.Title, query.Abstract:
			counts = append(counts, w.weigh(countInSummary(p, s, c)))
		case query.Body:
			// A body is too long to read for every match. A phrase is taken to be as frequent as its least frequent stem.
			counts = append(counts, w.weigh(`(CASE w.body WHEN ' ' THEN 0 ELSE (
				SELECT min(coalesce(counts[array_position(stems, stem)], 1))
				FROM paper_terms, unnest(`+c.Parameter(stemsOf(p))+`::text[] COLLATE "C") stem
				WHERE paper_id = w.paper_id) END)`))
		}
	}
	return strings.Join(counts, " + ")
}

// countInSummary counts a phrase in the title or the abstract as it was typed or, if that gives more, written in one or with hyphens.
func countInSummary(p query.Phrase, s query.Section, c *library.Condition) string {
	// Each occurrence that is replaced makes the run one byte longer.
	countRun := func(run string) string {
		return fmt.Sprintf(`(octet_length(replace(w.%s, %s, %s)) - octet_length(w.%[1]s))`,
			weightings[s].column, c.Parameter(run), c.Parameter(run+" "))
	}
	countWords := func(words []query.Word) string {
		stems := stemsIn(words)
		switch endsInWildcard := words[len(words)-1].Patterns != nil; {
		case endsInWildcard:
			return countRun(strings.TrimSuffix(library.StemRun(stems), " "))
		case len(stems) > 1:
			return countRun(library.StemRun(stems))
		case s == query.Abstract:
			return c.CountInAbstract(stems[0])
		}
		// A single word counts once in a title, whether it stands alone or as a compound.
		alone := c.Parameter(library.StemRun(stems))
		asCompound := c.Parameter(library.CompoundRun(stems[0]))
		return `((strpos(w.title_stems, ` + alone + `) + strpos(w.title_stems, ` + asCompound + `) > 0)::int)`
	}
	count := countWords(p.TypedWords())
	if whole := p.WholeWords(); len(whole) > 0 {
		count = `greatest(` + count + `, ` + countWords(whole[0]) + `)`
	}
	return count
}

func stemsOf(p query.Phrase) []string { return stemsIn(p.TypedWords()) }

func stemsIn(words []query.Word) []string {
	stems := make([]string, len(words))
	for i, w := range words {
		stems[i] = w.Stem
	}
	return stems
}
