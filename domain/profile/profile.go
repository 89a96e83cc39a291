// Package profile keeps what each user is interested in. Every function names the
// owner, and treats another user's profile or interest as one that does not exist.
// Changes to interests go through the package edit, which also sees to what follows from them.
package profile

import (
	"context"
	"errors"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/invalid"
	"citewatch/domain/postgres"
	"citewatch/domain/text"
)

// ID identifies a profile.
type ID int64

// A Profile is a named set of interests.
type Profile struct {
	ID   ID
	Name string
	// Paused profiles go on collecting papers, but send no email.
	Paused bool
	// DetailsAreNews keeps a paper with new numbers, names, places or dates from being held back as a repeat.
	DetailsAreNews bool
	// ReportsQuiet has a digest say that the profile ran, even if it found nothing.
	ReportsQuiet bool
	// FeedToken is the secret in the address of the profile's feed, or empty if it has none.
	FeedToken string
	// Follows is set if the profile has no interests, and stands for a lab's profile that its user follows.
	Follows ID
	// Lab names the lab that has the profile, or the one that it follows. SharedID is that profile's number among the shared ones.
	Lab      string
	SharedID SharedID
}

// SharedID identifies a profile within its lab, whoever owns it.
type SharedID int64

// Limits for one user.
const (
	maxNameLength = 100
	maxProfiles   = 200
)

const columns = `id, name, paused, details_are_news, reports_quiet, coalesce(feed_token, '') AS feed_token, coalesce(follows_id, 0) AS follows,
	coalesce((SELECT s.id FROM shared_profiles s WHERE s.profile_id = coalesce(p.follows_id, p.id)), 0) AS shared_id,
	coalesce((SELECT l.name FROM shared_profiles s JOIN labs l ON l.id = s.lab_id WHERE s.profile_id = coalesce(p.follows_id, p.id)), '') AS lab`

// isOwn holds for the profile $2 of the user $1, unless it only follows a lab's.
const isOwn = `user_id = $1 AND id = $2 AND follows_id IS NULL`

// List returns a user's own profiles by name.
func List(ctx context.Context, db postgres.DB, user account.UserID) ([]Profile, error) {
	return postgres.All[Profile](ctx, db, `SELECT `+columns+` FROM profiles p WHERE user_id = $1 AND follows_id IS NULL ORDER BY lower(name)`, user)
}

// Get returns one of a user's own profiles.
func Get(ctx context.Context, db postgres.DB, user account.UserID, id ID) (Profile, error) {
	return postgres.One[Profile](ctx, db, `SELECT `+columns+` FROM profiles p WHERE `+isOwn, user, id)
}

// ListWithFollowed is List with the profiles by which the user follows a lab's: all that can bring them papers.
func ListWithFollowed(ctx context.Context, db postgres.DB, user account.UserID) ([]Profile, error) {
	return postgres.All[Profile](ctx, db, `SELECT `+columns+` FROM profiles p WHERE user_id = $1 ORDER BY lower(name)`, user)
}

// GetWithFollowed is Get for any of those.
func GetWithFollowed(ctx context.Context, db postgres.DB, user account.UserID, id ID) (Profile, error) {
	return postgres.One[Profile](ctx, db, `SELECT `+columns+` FROM profiles p WHERE user_id = $1 AND id = $2`, user, id)
}

// Create adds an empty profile.
func Create(ctx context.Context, db postgres.DB, user account.UserID, name string) (ID, error) {
	name, err := parseName(name)
	if err != nil {
		return 0, err
	}
	if err := freeName(ctx, db, user, name); err != nil {
		return 0, err
	}
	id, err := postgres.Value[ID](ctx, db, `
		INSERT INTO profiles (user_id, name) SELECT $1, $2
		WHERE (SELECT count(*) FROM profiles WHERE user_id = $1 AND follows_id IS NULL) < $3 RETURNING id`,
		user, name, maxProfiles)
	if errors.Is(err, postgres.ErrNotFound) {
		return 0, invalid.Input("You have %d profiles, which is the limit. Delete one first.", maxProfiles)
	}
	return id, explainTaken(err, name)
}

// FindOrCreate returns the user's profile with this name, creating it if there is none.
func FindOrCreate(ctx context.Context, db postgres.DB, user account.UserID, name string) (ID, error) {
	id, err := postgres.Value[ID](ctx, db, `
		SELECT id FROM profiles WHERE user_id = $1 AND lower(name) = lower($2) AND follows_id IS NULL`, user, text.Tidy(name))
	if errors.Is(err, postgres.ErrNotFound) {
		return Create(ctx, db, user, name)
	}
	return id, err
}

// Rename changes a profile's name, for its followers too.
func Rename(ctx context.Context, db postgres.DB, user account.UserID, id ID, name string) error {
	name, err := parseName(name)
	if err != nil {
		return err
	}
	return postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		if err := freeName(ctx, tx, user, name); err != nil {
			return err
		}
		if err := postgres.Change(ctx, tx, `UPDATE profiles SET name = $3 WHERE `+isOwn, user, id, name); err != nil {
			return explainTaken(err, name)
		}
		return renameFollowers(ctx, tx, user, id)
	})
}

// SetPaused pauses or resumes a profile, or the following of a lab's.
func SetPaused(ctx context.Context, db postgres.DB, user account.UserID, id ID, paused bool) error {
	return postgres.Change(ctx, db, `UPDATE profiles SET paused = $3 WHERE user_id = $1 AND id = $2`, user, id, paused)
}

// SetDetailsAreNews changes a profile's DetailsAreNews.
func SetDetailsAreNews(ctx context.Context, db postgres.DB, user account.UserID, id ID, are bool) error {
	return postgres.Change(ctx, db, `UPDATE profiles SET details_are_news = $3 WHERE `+isOwn, user, id, are)
}

// SetReportsQuiet changes a profile's ReportsQuiet.
func SetReportsQuiet(ctx context.Context, db postgres.DB, user account.UserID, id ID, reports bool) error {
	return postgres.Change(ctx, db, `UPDATE profiles SET reports_quiet = $3 WHERE `+isOwn, user, id, reports)
}

// SetSuggestions stores how a profile's suggestions are chosen. The package relevance knows what the values mean, and checks them.
func SetSuggestions(ctx context.Context, db postgres.DB, user account.UserID, id ID, method, appetite string, amount float64) error {
	return postgres.Change(ctx, db, `UPDATE profiles SET method = $3, appetite = $4, amount = $5 WHERE `+isOwn, user, id, method, appetite, amount)
}

// SetAmount is SetSuggestions for the amount alone.
func SetAmount(ctx context.Context, db postgres.DB, user account.UserID, id ID, amount int) error {
	return postgres.Change(ctx, db, `UPDATE profiles SET amount = $3 WHERE `+isOwn, user, id, amount)
}

// Delete removes a profile and its interests. It is a step of edit.DeleteProfile.
func Delete(ctx context.Context, tx pgx.Tx, user account.UserID, id ID) error {
	return postgres.Change(ctx, tx, `DELETE FROM profiles WHERE user_id = $1 AND id = $2`, user, id)
}

// A Revision stands for one profile's interests as they are at some moment.
type Revision struct {
	ID       ID
	UserID   account.UserID
	Revision int64
}

// Revisions returns those of all the users' profiles, by user and then by id.
func Revisions(ctx context.Context, db postgres.DB, users []account.UserID) ([]Revision, error) {
	return postgres.All[Revision](ctx, db, `SELECT id, user_id, revision FROM profiles WHERE user_id = ANY ($1) ORDER BY user_id, id`, users)
}

func parseName(name string) (string, error) {
	name = text.Tidy(name)
	if name == "" || utf8.RuneCountInString(name) > maxNameLength {
		return "", invalid.Input("A profile needs a name of at most %d characters.", maxNameLength)
	}
	return name, nil
}

func explainTaken(err error, name string) error {
	if postgres.IsDuplicate(err) {
		return invalid.Input("You already have a profile called “%s”.", name)
	}
	return err
}
