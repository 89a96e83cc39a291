package search

import (
	"context"
	"fmt"
	"math/big"
	"math/bits"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/query"
)

// Uncounted stands for the count of a line that is nil, or that there was no time for.
const Uncounted = -1

// CountLines returns how many papers each line of a strategy finds. It searches for the words of a line
// once, and combines lines as sets. It starts no further search once timeLimit has passed.
func CountLines(ctx context.Context, db postgres.DB, viewer account.UserID, lines []query.Query, timeLimit time.Duration) ([]int, error) {
	c := counter{db: db, viewer: viewer, sets: map[*query.Line]*big.Int{}}
	counts := slices.Repeat([]int{Uncounted}, len(lines))
	deadline := time.Now().Add(timeLimit)
	for i, line := range lines {
		if line == nil || time.Now().After(deadline) {
			continue
		}
		set, err := c.setOf(ctx, line)
		if err != nil {
			return nil, fmt.Errorf("count what a line finds: %w", err)
		}
		counts[i] = 0
		for _, word := range set.Bits() {
			counts[i] += bits.OnesCount(uint(word))
		}
	}
	return counts, nil
}

// A counter holds sets of works, with a bit for each id.
type counter struct {
	db     postgres.DB
	viewer account.UserID
	sets   map[*query.Line]*big.Int
}

func (c counter) setOf(ctx context.Context, q query.Query) (set *big.Int, err error) {
	if line, ok := q.(*query.Line); ok {
		if c.sets[line] == nil {
			c.sets[line], err = c.setOf(ctx, line.Query)
		}
		return c.sets[line], err
	}
	if !usesLines(q) {
		return c.search(ctx, q)
	}
	_, isUnion := q.(query.AnyOf)
	for i, part := range query.Parts(q) {
		exclusion, excludes := part.(query.Not)
		if excludes {
			part = exclusion.Query
		}
		own, err := c.setOf(ctx, part)
		switch {
		case err != nil:
			return nil, err
		case i == 0:
			set = new(big.Int).Set(own)
		case isUnion:
			set.Or(set, own)
		case excludes:
			set.AndNot(set, own)
		default:
			set.And(set, own)
		}
	}
	return set, nil
}

func usesLines(q query.Query) bool {
	_, isLine := q.(*query.Line)
	return isLine || slices.ContainsFunc(query.Parts(q), usesLines)
}

func (c counter) search(ctx context.Context, q query.Query) (*big.Int, error) {
	matches, err := Request{Query: q}.condition(ctx, c.db, c.viewer)
	if err != nil {
		return nil, err
	}
	works, err := throughIndex(ctx, c.db, pgx.RowTo[library.WorkID], `SELECT work_id FROM paper_words w WHERE `+matches.SQL, matches.Args...)
	if len(works) == 0 {
		return new(big.Int), err
	}
	words := make([]big.Word, slices.Max(works)/bits.UintSize+1)
	for _, work := range works {
		words[work/bits.UintSize] |= 1 << (work % bits.UintSize)
	}
	return new(big.Int).SetBits(words), err
}

// Difference returns the request for what one query finds and another does not, newest first.
func Difference(finding, missing query.Query) Request {
	finding, _ = query.Topic(finding)
	missing, _ = query.Topic(missing)
	return Request{Query: query.All{finding, query.Not{Query: missing}}, Order: Newest}
}
