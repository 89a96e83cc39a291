package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	mathrand "math/rand/v2"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/text"
)

// A reader is a user with one profile.
type reader struct {
	user    account.UserID
	profile profile.ID
}

// addReaders adds a reader for each set of seeds.
func addReaders(ctx context.Context, pool *pgxpool.Pool, seedSets [][]library.WorkID) ([]reader, error) {
	readers, err := postgres.Transact(ctx, pool, func(tx pgx.Tx) ([]reader, error) {
		readers := make([]reader, len(seedSets))
		for i, seeds := range seedSets {
			user, err := account.Create(ctx, tx, account.NewUser{Email: rand.Text() + "@example.org", Confirmed: true})
			if err != nil {
				return nil, err
			}
			id, err := profile.Create(ctx, tx, user.ID, "Seeds")
			if err != nil {
				return nil, err
			}
			readers[i] = reader{user.ID, id}
			if err := postgres.Exec(ctx, tx, `
				INSERT INTO interests (profile_id, user_id, kind, value, work_id)
				SELECT $1, $2, 'seed', '', unnest($3::bigint[]) ON CONFLICT DO NOTHING`, id, user.ID, seeds); err != nil {
				return nil, err
			}
		}
		return readers, nil
	})
	if err != nil {
		return nil, fmt.Errorf("adding %d readers: %w", len(seedSets), err)
	}
	return readers, postgres.Exec(ctx, pool, `ANALYZE users, profiles, interests`)
}

// inventSeeds makes up sets of one to five seeds whose titles share an uncommon word, and returns that word's stem for each set.
// The same papers always give the same sets.
func inventSeeds(records []paper.Record, works []library.WorkID, count int) (sets [][]library.WorkID, shared []string, err error) {
	const mostSeeds = 5
	byStem := map[string][]library.WorkID{}
	for i, r := range records {
		for _, token := range text.Tokens(r.Title) {
			if !text.IsStopWord(token.Word) {
				byStem[token.Stem] = append(byStem[token.Stem], works[i])
			}
		}
	}
	// A word that more than one title in a hundred has names no subject.
	mostTitles := max(len(records)/100, 2*mostSeeds)
	maps.DeleteFunc(byStem, func(_ string, works []library.WorkID) bool { return len(works) < mostSeeds || len(works) > mostTitles })
	stems := slices.Sorted(maps.Keys(byStem))
	if len(stems) == 0 {
		return nil, nil, errors.New("there are too few papers to make profiles from")
	}
	random := mathrand.New(mathrand.NewPCG(1, 1))
	sets, shared = make([][]library.WorkID, count), make([]string, count)
	for i := range sets {
		shared[i] = stems[random.IntN(len(stems))]
		alike := byStem[shared[i]]
		for _, at := range random.Perm(len(alike))[:1+random.IntN(mostSeeds)] {
			sets[i] = append(sets[i], alike[at])
		}
	}
	return sets, shared, nil
}

// seedLibrary imports papers as history, and adds readers whose seeds are made up from them. It returns the papers' works.
func seedLibrary(ctx context.Context, pool *pgxpool.Pool, history []paper.Record, readers int) ([]library.WorkID, error) {
	works, err := importRecords(ctx, pool, history, true)
	if err != nil {
		return nil, err
	}
	seeds, _, err := inventSeeds(history, works, readers)
	if err == nil {
		_, err = addReaders(ctx, pool, seeds)
	}
	return works, err
}
