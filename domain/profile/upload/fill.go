package upload

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
	"citewatch/domain/profile/topic"
)

// OwnProfile names the profile that tracks the citations of a user's own papers.
const OwnProfile = "Citations of my papers"

// kind is the kind of interest that the papers become. Those that were only read become none.
func (p Purpose) kind() profile.Kind {
	return map[Purpose]profile.Kind{Seeds: profile.Seed, Mine: profile.Citation}[p]
}

// FillProfiles puts the upload's papers where its purpose says and finishes it, once its look-ups have all been tried.
func (u Upload) FillProfiles(ctx context.Context, db postgres.DB) error {
	answered, err := postgres.Value[bool](ctx, db, `SELECT NOT `+unanswered+` FROM uploads u WHERE id = $1`, u.ID)
	if err != nil {
		return fmt.Errorf("check an import's look-ups: %w", err)
	}
	if !answered {
		return nil
	}
	topics, leftOut, err := u.topics(ctx, db)
	if err != nil {
		return fmt.Errorf("sort an import into topics: %w", err)
	}
	if err := account.WithLock(ctx, db, u.UserID, func(tx pgx.Tx) error { return u.fillAndFinish(ctx, tx, topics, leftOut) }); err != nil {
		return err
	}
	return refreshStatistics(ctx, db, topics)
}

// fillAndFinish fills a profile for each topic, unless the upload has been cancelled meanwhile. A topic that is refused becomes a warning.
func (u Upload) fillAndFinish(ctx context.Context, tx pgx.Tx, topics []topic.Topic, leftOut int) error {
	if now, err := ByID(ctx, tx, u.ID); err != nil || now.Stage != LookingUp {
		return err
	}
	var warnings []Entry
	if leftOut > 0 {
		warnings = append(warnings, Entry{Outcome: Warning, Remark: fmt.Sprintf(
			"Only the first %d papers were offered to your profiles, since an account can have no more. That left out %d.",
			profile.MaxWorks, leftOut)})
	}
	for _, t := range topics {
		err := postgres.InTx(ctx, tx, func(tx pgx.Tx) error { return u.fill(ctx, tx, t) })
		if message, refused := invalid.Message(err); refused {
			warnings = append(warnings, Entry{Outcome: Warning, Remark: "“" + t.Name + "” was not filled. " + message})
		} else if err != nil {
			return err
		}
	}
	const noFile = -1
	if err := u.AddEntries(ctx, tx, noFile, 0, warnings); err != nil {
		return err
	}
	return postgres.Exec(ctx, tx, `UPDATE uploads SET stage = $2, finished_at = clock_timestamp() WHERE id = $1`, u.ID, Done)
}

// refreshStatistics tells the planner of a large import's interests and private papers. Postgres would get to that in a minute or two,
// but the user opens the new profiles at once, and a plan that expects a few of them reads thousands for every paper that it lists.
func refreshStatistics(ctx context.Context, db postgres.DB, topics []topic.Topic) error {
	const largeImport = 250
	works := 0
	for _, t := range topics {
		works += len(t.Works)
	}
	if works < largeImport {
		return nil
	}
	if err := postgres.Exec(ctx, db, `ANALYZE (SKIP_LOCKED) profiles, interests, marks, papers (owner_id, work_id)`); err != nil {
		return fmt.Errorf("refresh the planner's statistics: %w", err)
	}
	return nil
}

func (u Upload) fill(ctx context.Context, tx pgx.Tx, t topic.Topic) error {
	_, err := profile.Get(ctx, tx, u.UserID, t.Home)
	if errors.Is(err, postgres.ErrNotFound) { // it has none, or that was deleted while the papers were sorted
		t.Home, err = profile.FindOrCreate(ctx, tx, u.UserID, t.Name)
	}
	if err != nil {
		return err
	}
	if !t.StableName {
		if err := profile.NotePrivateName(ctx, tx, u.UserID, t.Home, t.Works); err != nil {
			return fmt.Errorf("note where a profile's name is from: %w", err)
		}
		t.Name = "" // no later import will ask for it
	}
	return edit.AddImported(ctx, tx, u.UserID, t.Home, u.Purpose.kind(), t.Works, int64(u.ID), t.Name)
}

// A filedWork is one of an upload's works, however many of its entries name it.
type filedWork struct {
	WorkID library.WorkID
	topic.Filing
	// Unplaced counts the works of the whole upload that are in no profile.
	Unplaced int
}

// filedWorks returns the works in the order of the files. Of more than an account can have, it prefers those that are in no profile yet.
func (u Upload) filedWorks(ctx context.Context, db postgres.DB) ([]filedWork, error) {
	// A seed that the user has removed counts as placed, or each import of their library would bring it back.
	return postgres.All[filedWork](ctx, db, `
		WITH brought AS (
			SELECT work_id, min(ARRAY [file_id, position]) AS place, (array_agg(outcome ORDER BY file_id, position))[1] AS outcome,
			       array_remove(array_agg(DISTINCT collection), NULL) AS collections
			FROM upload_entries LEFT JOIN unnest(collections) collection ON true WHERE upload_id = $1 AND work_id IS NOT NULL GROUP BY work_id),
		filed AS MATERIALIZED (
			SELECT work_id, place, collections,
			       EXISTS (SELECT FROM interests i WHERE (i.user_id, i.work_id, i.kind) = ($2, e.work_id, $3)
			               AND (i.upload_id IS NOT NULL OR e.outcome = 'already there')) AS placed,
			       EXISTS (SELECT FROM imported_works w WHERE (w.user_id, w.work_id, w.purpose) = ($2, e.work_id, $4)
			       AND w.upload_id <> $1) AS imported_before
			FROM brought e)
		SELECT work_id, collections, placed, imported_before, (SELECT count(*) FROM filed WHERE NOT placed) AS unplaced
		FROM (TABLE filed ORDER BY placed, place LIMIT $5) taken ORDER BY place`, u.ID, u.UserID, u.Purpose.kind(), u.Purpose, profile.MaxWorks)
}

// topics sorts the upload's papers for its purpose. It also returns how many were left out because an account can have no more.
func (u Upload) topics(ctx context.Context, db postgres.DB) (topics []topic.Topic, leftOut int, err error) {
	if u.Purpose == Read {
		return nil, 0, nil
	}
	filed, err := u.filedWorks(ctx, db)
	if err != nil {
		return nil, 0, err
	}
	works, filings := make([]library.WorkID, len(filed)), make(map[library.WorkID]topic.Filing, len(filed))
	for i, f := range filed {
		works[i] = f.WorkID
		filings[f.WorkID] = f.Filing
		leftOut = max(0, f.Unplaced-len(filed)) // the same in every row
	}
	earlier, err := profile.ImportedInto(ctx, db, u.UserID, u.Purpose.kind())
	if err != nil {
		return nil, 0, err
	}
	if u.Purpose == Mine {
		return topic.Single(OwnProfile, works, filings, earlier), leftOut, nil
	}
	papers, err := library.Gists(ctx, db, u.UserID, works)
	if err != nil {
		return nil, 0, err
	}
	samples, err := library.Gists(ctx, db, u.UserID, topic.Samples(earlier))
	if err != nil {
		return nil, 0, err
	}
	seeds := make(map[library.WorkID]library.Gist, len(samples))
	for _, seed := range samples {
		seeds[seed.WorkID] = seed
	}
	return topic.Sort(papers, filings, earlier, seeds), leftOut, nil
}
