package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/library"
	"citewatch/domain/novelty"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
)

const (
	// One in every newsEvery of noveltyLibrary papers is new.
	noveltyLibrary, newsEvery = 10_000, 20
	earlierAlerts, newAlerts  = 300, 3
	floodOfHits               = 1500
)

// findingRepeats times the novelty step alone: a few suggestions each for many readers, and many hits for one.
func (t speedTask) findingRepeats(ctx context.Context, corpus []paper.Record) error {
	if len(corpus) < floodOfHits+earlierAlerts {
		return errors.New("there are too few papers")
	}
	// In this order, a run of papers is on one subject, as a reader's alerts are.
	records := slices.Clone(corpus[max(0, len(corpus)-noveltyLibrary):])
	slices.SortStableFunc(records, func(a, b paper.Record) int {
		return cmp.Or(slices.Compare(a.Categories, b.Categories), cmp.Compare(a.Venue, b.Venue))
	})
	return withDatabase(ctx, func(pool *pgxpool.Pool) error {
		works, err := importRecords(ctx, pool, records, true)
		if err != nil {
			return err
		}
		suggestions, hits, err := t.addAlerts(ctx, pool, works)
		if err != nil {
			return err
		}
		for _, candidates := range [][]novelty.Candidate{suggestions, hits} {
			var repeats []novelty.Repeat
			var news []library.WorkID
			for _, c := range candidates {
				news = append(news, c.WorkID)
			}
			seconds, err := timed(func() (err error) { repeats, err = novelty.NewChecker(news).Repeats(ctx, pool, candidates); return err })
			if err != nil {
				return err
			}
			whose := fmt.Sprintf("suggestions for %d readers", t.Profiles)
			if candidates[0].Hit {
				whose = "hits for one reader"
			}
			report("find the %d repeats among %d %s\t%.1f s\t\t", len(repeats), len(candidates), whose, seconds)
		}
		return nil
	})
}

// addAlerts gives readers their earlier alerts, and returns what is new to them.
func (t speedTask) addAlerts(ctx context.Context, pool *pgxpool.Pool, works []library.WorkID) (suggestions, hits []novelty.Candidate, err error) {
	readers, err := addReaders(ctx, pool, make([][]library.WorkID, t.Profiles+1))
	if err != nil {
		return nil, nil, err
	}
	for i, r := range readers {
		earlier, news := works[:earlierAlerts], works[earlierAlerts:earlierAlerts+floodOfHits]
		if i > 0 {
			first := i * newsEvery % ((len(works) - earlierAlerts) / newsEvery * newsEvery)
			earlier, news = works[first:first+earlierAlerts], nil
			for n := range newAlerts {
				news = append(news, earlier[n*newsEvery])
			}
		}
		for _, work := range news {
			if i == 0 {
				hits = append(hits, novelty.Candidate{UserID: r.user, WorkID: work, Hit: true})
			} else {
				suggestions = append(suggestions, novelty.Candidate{UserID: r.user, WorkID: work})
			}
		}
		if err := postgres.Exec(ctx, pool, `
			INSERT INTO alerts (user_id, work_id, state) SELECT $1, work, 'pending' FROM (SELECT unnest($2::bigint[]) EXCEPT SELECT unnest($3::bigint[])) earlier (work)`,
			r.user, earlier, news); err != nil {
			return nil, nil, err
		}
	}
	return suggestions, hits, postgres.Exec(ctx, pool, `ANALYZE`)
}
