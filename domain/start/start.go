// Package start guides a user from what they work on to their first papers.
// It keeps what they have answered, so that a step which is taken twice changes what it made and makes nothing new.
package start

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"citewatch/domain/account"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/profile/upload"
)

// A Step is one page of the start.
type Step string

// The steps, in their order. Only those who may add sources take the second.
const (
	Subject Step = "subject"
	Sources Step = "sources"
	Papers  Step = "papers"
	Email   Step = "email"
)

// A Start is what one user has answered so far, and what was made of it.
type Start struct {
	UserID account.UserID
	// Step is where the user goes on from. It is empty if they have not begun.
	Step             Step
	Sentence, Pasted string
	// ProfileID has the sentence and the papers that were named one by one. It is 0 if there are none.
	ProfileID profile.ID
	// MadeProfile is false if the user had that profile before. The start then never changes it.
	MadeProfile bool
	// UploadID is the import that brought any other papers, or 0.
	UploadID   upload.ID
	UploadHash string
}

// Begun reports whether the user has answered the first step, and has not finished.
func (s Start) Begun() bool { return s.Step != "" }

// Of returns a user's start, which need not have begun.
func Of(ctx context.Context, db postgres.DB, user account.UserID) (Start, error) {
	s, err := postgres.One[Start](ctx, db, `
		SELECT s.user_id, step, sentence, pasted, coalesce(profile_id, 0) AS profile_id, made_profile, coalesce(u.id, 0) AS upload_id, upload_hash
		FROM starts s LEFT JOIN uploads u ON u.id = upload_id AND stage NOT IN ('cancelled', 'undoing', 'undone') WHERE s.user_id = $1`, user)
	if errors.Is(err, postgres.ErrNotFound) {
		return Start{UserID: user}, nil
	}
	if err != nil {
		return Start{}, fmt.Errorf("read how far a start has come: %w", err)
	}
	return s, nil
}

func (s Start) save(ctx context.Context, db postgres.DB) error {
	if err := postgres.Exec(ctx, db, `
		INSERT INTO starts (user_id, step, sentence, pasted, profile_id, upload_id, upload_hash, made_profile)
		VALUES ($1, $2, $3, $4, nullif($5::bigint, 0), nullif($6::bigint, 0), $7, $8)
		ON CONFLICT (user_id) DO UPDATE
		SET (step, sentence, pasted, profile_id, upload_id, upload_hash, made_profile) = ($2, $3, $4, excluded.profile_id, excluded.upload_id, $7, $8)`,
		s.UserID, s.Step, s.Sentence, s.Pasted, s.ProfileID, s.UploadID, s.UploadHash, s.MadeProfile); err != nil {
		return fmt.Errorf("save a start: %w", err)
	}
	return nil
}

// BeginWithImport makes an import the first step of a user who has no profile yet.
func BeginWithImport(ctx context.Context, db postgres.DB, user account.UserID, id upload.ID) error {
	return Start{UserID: user, Step: Subject, UploadID: id}.save(ctx, db)
}

// Advance notes the step that a user goes on from, if they have begun.
func Advance(ctx context.Context, db postgres.DB, user account.UserID, to Step) error {
	return postgres.Exec(ctx, db, `UPDATE starts SET step = $2 WHERE user_id = $1`, user, to)
}

// Finish forgets a user's answers. What was made of them stays.
func Finish(ctx context.Context, db postgres.DB, user account.UserID) error {
	return postgres.Exec(ctx, db, `DELETE FROM starts WHERE user_id = $1`, user)
}

// ForgetIfEmpty ends a start whose import has been taken back, unless it has anything else.
func ForgetIfEmpty(ctx context.Context, db postgres.DB, user account.UserID) error {
	s, err := Of(ctx, db, user)
	if err != nil || s.ProfileID != 0 || s.UploadID != 0 {
		return err
	}
	return Finish(ctx, db, user)
}

// Profiles returns those that the start has made or filled and that are still there: its own, and then the import's by size.
func (s Start) Profiles(ctx context.Context, db postgres.DB) ([]profile.Profile, error) {
	all, err := profile.List(ctx, db, s.UserID)
	if err != nil {
		return nil, fmt.Errorf("list profiles: %w", err)
	}
	filled, err := upload.Upload{ID: s.UploadID, UserID: s.UserID}.Filled(ctx, db)
	if err != nil {
		return nil, err
	}
	var profiles []profile.Profile
	for _, f := range slices.Insert(filled, 0, upload.Filled{ProfileID: s.ProfileID}) {
		if at := slices.IndexFunc(all, func(p profile.Profile) bool { return p.ID == f.ProfileID }); at >= 0 && !slices.Contains(profiles, all[at]) {
			profiles = append(profiles, all[at])
		}
	}
	return profiles, nil
}

// Seeds counts those of the papers that the user has named one by one which the library has no record of.
type Seeds struct {
	// Awaited are being looked up, and Missing were looked up in vain.
	Awaited, Missing int
}

// Seeds says how the look-ups of the start's seeds stand.
func (s Start) Seeds(ctx context.Context, db postgres.DB) (Seeds, error) {
	seeds, err := postgres.One[Seeds](ctx, db, `
		SELECT count(*) FILTER (WHERE untried) AS awaited, count(*) FILTER (WHERE NOT untried) AS missing FROM (
			SELECT EXISTS (SELECT FROM work_keys k JOIN lookups l USING (key)
			               WHERE k.work_id = i.work_id AND l.user_id = $1 AND l.attempts = 0 AND l.error = '') AS untried
			FROM active_interests i WHERE (user_id, profile_id, kind) = ($1, $2, 'seed')
			  AND NOT EXISTS (SELECT FROM visible_papers($1) WHERE work_id = i.work_id)) unknown`, s.UserID, s.ProfileID)
	if err != nil {
		return Seeds{}, fmt.Errorf("count the seeds without a record: %w", err)
	}
	return seeds, nil
}
