package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"citewatch/domain/library"
	"citewatch/domain/match"
	"citewatch/domain/meaning"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/relevance"
)

const (
	// joinSample is how many of the new papers the plain join is timed on.
	joinSample = 100
	// shortProfile is the number of terms in a profile of the lighter baseline.
	shortProfile = 100
	// papersADay is about what a large source serves in a day.
	papersADay = 200
)

// A matchBench is a library with profiles and news that is waiting.
type matchBench struct {
	// testbed has no encoder until the text model is timed.
	testbed
	history  []paper.Record
	works    []library.WorkID // of the history
	news     []library.WorkID
	profiles int
}

// historyAndNews takes the last papers of a corpus as news, and up to mostEarlier of those before them as history.
func (t speedTask) historyAndNews(corpus []paper.Record, mostEarlier int) (history, news []paper.Record, err error) {
	if t.News < 1 || t.News >= len(corpus) || t.Profiles < 1 || t.Users < 1 {
		return nil, nil, errors.New("there must be profiles, new papers and earlier ones")
	}
	first := len(corpus) - t.News
	return corpus[max(0, first-min(t.Earlier, mostEarlier)):first], corpus[first:], nil
}

// timeMatching times seeded profiles, from the arrival of papers in the library until their alerts are committed.
func (t speedTask) timeMatching(ctx context.Context, corpus []paper.Record) error {
	history, news, err := t.historyAndNews(corpus, t.Earlier)
	if err != nil {
		return err
	}
	return t.withTestbed(ctx, func(bed testbed) (err error) {
		pool := bed.pool
		b := matchBench{testbed: testbed{pool: pool}, history: history, profiles: t.Profiles}
		if b.works, err = seedLibrary(ctx, pool, b.history, t.Profiles); err != nil {
			return err
		}
		if b.news, err = importRecords(ctx, pool, news, false); err != nil {
			return err
		}
		if err := b.compareWithJoins(ctx); err != nil {
			return err
		}
		if t.Pages {
			if err := b.timePages(ctx); err != nil {
				return err
			}
		}
		if t.Growth {
			return b.timeGrowth(ctx)
		}
		return b.timeWithModel(ctx, bed.encoder)
	})
}

// learn brings the models up to date with no news waiting, as the scheduler would have, and returns the seconds that took.
func (b matchBench) learn(ctx context.Context) (float64, error) {
	if err := postgres.Exec(ctx, b.pool, `UPDATE shares SET last_event_id = (SELECT coalesce(max(id), 0) FROM events)`); err != nil {
		return 0, err
	}
	return timed(func() error { return match.All(ctx, b.pool, b.encoder) })
}

// arrive makes the works news again, and forgets what was computed for them, so that each timing does all the work.
func (b matchBench) arrive(ctx context.Context, works []library.WorkID) error {
	return errors.Join(
		postgres.Exec(ctx, b.pool, `TRUNCATE reasons, alerts, events`),
		postgres.Exec(ctx, b.pool, `DELETE FROM paper_vectors WHERE paper_id = ANY ($1) AND paper_id NOT IN (SELECT paper_id FROM examples)`, works),
		postgres.Exec(ctx, b.pool, `DELETE FROM paper_neighbours WHERE paper_id = ANY ($1)`, works),
		postgres.Exec(ctx, b.pool, `
			WITH again AS (UPDATE arrivals SET arrived_at = now() WHERE work_id = ANY ($1) RETURNING work_id)
			INSERT INTO events (work_id, cause) SELECT work_id, 'arrived' FROM again ORDER BY work_id`, works),
		postgres.Exec(ctx, b.pool, `VACUUM ANALYZE papers, terms, phrases, paper_vectors, paper_neighbours, paper_meanings, models, arrivals, events`))
}

// match returns the seconds that it takes to turn works into alerts.
func (b matchBench) match(ctx context.Context, works []library.WorkID) (float64, error) {
	if err := b.arrive(ctx, works); err != nil {
		return 0, err
	}
	return timed(func() error { return match.All(ctx, b.pool, b.encoder) })
}

// matchAsOneShare is match with all readers in one share.
func (b matchBench) matchAsOneShare(ctx context.Context) (float64, error) {
	id, err := postgres.Value[match.ShareID](ctx, b.pool, `INSERT INTO shares (modulus, remainder, last_event_id) VALUES (1, 0, 0) RETURNING id`)
	if err != nil {
		return 0, err
	}
	if err := b.arrive(ctx, b.news); err != nil {
		return 0, err
	}
	seconds, err := timed(func() error { return match.Run(ctx, b.pool, b.encoder, id) })
	return seconds, errors.Join(err, postgres.Exec(ctx, b.pool, `DELETE FROM shares WHERE id = $1`, id))
}

func (b matchBench) compareWithJoins(ctx context.Context) error {
	learning, err := b.learn(ctx)
	if err != nil {
		return err
	}
	report(fmt.Sprintf("learning %d profiles over %d papers", b.profiles, len(b.history)), inSeconds, learning)
	alone, err := b.matchAsOneShare(ctx)
	if err != nil {
		return err
	}
	seconds, err := b.match(ctx, b.news)
	if err != nil {
		return err
	}
	alerts, err := postgres.Value[int](ctx, b.pool, `SELECT count(*) FROM alerts WHERE listed`)
	if err != nil {
		return err
	}
	papers := float64(len(b.news))
	work := fmt.Sprintf("%d new papers: scores, novelty and %d alerts, in two shares at once, beside one", len(b.news), alerts)
	reportBeside(work, inPapersPerSecond, papers/seconds, papers/alone)
	whole, err := b.plainJoin(ctx, nil)
	if err != nil {
		return err
	}
	reportBeside("the same, beside the plain join", inPapersPerSecond, papers/seconds, whole.rate)
	short, err := b.plainJoin(ctx, new(shortProfile))
	if err != nil {
		return err
	}
	reportBeside(fmt.Sprintf("the same, beside the join with profiles cut to %d terms", shortProfile), inPapersPerSecond, papers/seconds, short.rate)
	reportBeside("pairs found, of those that the plain join passes", asCount, float64(whole.found), float64(whole.pairs))
	return nil
}

// timeWithModel times the matching with the text model, if there is one.
// Every paper has its vector beforehand, so the time that the model takes to read the news comes on top.
func (b matchBench) timeWithModel(ctx context.Context, encoder *meaning.Encoder) error {
	if status, err := encoder.Status(ctx, b.pool); err != nil || !status.Here {
		return err
	}
	without, err := b.match(ctx, b.news)
	if err != nil {
		return err
	}
	b.encoder = encoder
	if err := b.encodeAll(ctx); err != nil {
		return err
	}
	learning, err := b.learn(ctx)
	if err != nil {
		return err
	}
	report("learning them with the text model", inSeconds, learning)
	with, err := b.match(ctx, b.news)
	if err != nil {
		return err
	}
	reportBeside("matching with the text model, once it has read the news, beside without", inSeconds, with, without)
	return nil
}

type joinResult struct {
	rate float64 // papers a second
	// pairs of a paper and a profile pass their thresholds in the join, and the matcher has found so many of them,
	// whether or not the profile's week had room.
	pairs, found int
}

// plainJoin times the baseline: a join of papers' terms with those of every profile, on one connection. It writes nothing.
// If terms is not nil, each profile is cut to that many of its heaviest.
func (b matchBench) plainJoin(ctx context.Context, terms *int) (result joinResult, err error) {
	if err := errors.Join(
		postgres.Exec(ctx, b.pool, `
			DROP TABLE IF EXISTS profile_terms;
			CREATE TABLE profile_terms (feature text COLLATE "C", profile_id bigint, weight real)`),
		postgres.Exec(ctx, b.pool, `
			INSERT INTO profile_terms SELECT feature, profile_id, weight
			FROM models, unnest(features, weights) WITH ORDINALITY t (feature, weight, place) WHERE place <= coalesce($1, place) ORDER BY feature`, terms),
		postgres.Exec(ctx, b.pool, `CREATE INDEX ON profile_terms (feature)`),
		postgres.Exec(ctx, b.pool, `VACUUM ANALYZE profile_terms`),
	); err != nil {
		return result, err
	}
	sample := b.news[:min(len(b.news), joinSample)]
	var profiles []profile.ID
	var works []library.WorkID
	seconds, err := timed(func() error {
		for _, work := range sample {
			passing, err := postgres.Column[profile.ID](ctx, b.pool, `
				SELECT profile_id
				FROM (SELECT profile_id, sum(p.weight::float8 * t.weight) AS score
				      FROM paper_vectors, unnest(features, weights) p (feature, weight) JOIN profile_terms t USING (feature)
				      WHERE paper_id = $1 GROUP BY profile_id) s
				JOIN models USING (profile_id) WHERE score >= threshold`, work)
			if err != nil {
				return err
			}
			profiles, works = append(profiles, passing...), append(works, slices.Repeat([]library.WorkID{work}, len(passing))...)
		}
		return nil
	})
	if err != nil {
		return result, err
	}
	result.rate, result.pairs = float64(len(sample))/seconds, len(profiles)
	result.found, err = postgres.Value[int](ctx, b.pool, `
		SELECT count(*) FROM unnest($1::bigint[], $2::bigint[]) pair (profile_id, work_id) JOIN profiles p ON p.id = profile_id
		WHERE EXISTS (SELECT FROM reasons r WHERE (r.profile_id, r.work_id) = (pair.profile_id, pair.work_id))
		   OR EXISTS (SELECT FROM alerts a WHERE (a.user_id, a.work_id) = (p.user_id, pair.work_id) AND cause = $3)`,
		profiles, works, relevance.OverAmount)
	return result, err
}

// timeGrowth matches one day's papers as things are, with ten times the profiles, and with ten times the papers.
func (b matchBench) timeGrowth(ctx context.Context) error {
	day := b.news[max(0, len(b.news)-papersADay):]
	before, err := b.match(ctx, day)
	if err != nil {
		return err
	}
	for _, step := range []struct {
		name string
		grow func(context.Context) error
	}{{"profiles", b.moreProfiles}, {"papers", b.morePapers}} {
		if err := step.grow(ctx); err != nil {
			return err
		}
		if _, err := b.learn(ctx); err != nil {
			return err
		}
		after, err := b.match(ctx, day)
		if err != nil {
			return err
		}
		reportBeside(fmt.Sprintf("a day's %d papers with ten times the %s, beside before", len(day), step.name), inSeconds, after, before)
	}
	return nil
}

func (b matchBench) moreProfiles(ctx context.Context) error {
	seeds, _, err := inventSeeds(b.history, b.works, growthFactor*b.profiles)
	if err == nil {
		_, err = addReaders(ctx, b.pool, seeds[b.profiles:])
	}
	return err
}

// morePapers removes what moreProfiles added, and fills the library with older papers pieced together from the real ones.
func (b matchBench) morePapers(ctx context.Context) error {
	if err := errors.Join(
		postgres.Exec(ctx, b.pool, `TRUNCATE reasons, alerts`),
		postgres.Exec(ctx, b.pool, `DELETE FROM users WHERE id IN (SELECT id FROM users ORDER BY id OFFSET $1)`, b.profiles),
	); err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(2, 2))
	other := func() paper.Record { return b.history[random.IntN(len(b.history))] }
	for round := 1; round < growthFactor; round++ {
		records := make([]paper.Record, len(b.history)+len(b.news))
		for i := range records {
			records[i] = paper.Record{Title: splice(other().Title, other().Title), Abstract: splice(other().Abstract, other().Abstract),
				Authors: other().Authors, Date: paper.DateOf(other().Date.Time().AddDate(-round, 0, 0))}
		}
		if _, err := importRecords(ctx, b.pool, records, true); err != nil {
			return err
		}
	}
	return nil
}

// splice joins the first half of one text to the second half of another.
func splice(a, b string) string {
	start, end := strings.Fields(a), strings.Fields(b)
	return strings.Join(append(start[:len(start)/2], end[len(end)/2:]...), " ")
}
