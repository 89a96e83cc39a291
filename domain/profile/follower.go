package profile

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
)

// The functions of this file are steps of the package lab, which has checked who may do what and holds the users' locks.

// CreateFollower gives a user a profile that follows another.
func CreateFollower(ctx context.Context, tx pgx.Tx, user account.UserID, followed ID, name, lab string) (ID, error) {
	name, err := follower{UserID: user, Lab: lab}.nameFor(ctx, tx, name, "")
	if err != nil {
		return 0, err
	}
	return postgres.Value[ID](ctx, tx, `
		INSERT INTO profiles (user_id, name, follows_id, created_at) VALUES ($1, $2, $3, clock_timestamp()) RETURNING id`, user, name, followed)
}

// A Copy pairs an interest with the copy that TakeOver made of it.
type Copy struct{ Original, Copied InterestID }

// TakeOver puts a follower's profile in the place of the one that it follows. It gets that one's settings, its other followers,
// and copies of some of its interests, which have held for as long as the originals. The interests' works are public and pinned.
func TakeOver(ctx context.Context, tx pgx.Tx, from, into ID, interests []InterestID) ([]Copy, error) {
	if err := postgres.Exec(ctx, tx, `
		WITH others AS (UPDATE profiles SET follows_id = $2 WHERE follows_id = $1 AND id <> $2)
		UPDATE profiles p SET follows_id = NULL, revision = p.revision + 1,
			(method, amount, appetite, details_are_news) = (old.method, old.amount, old.appetite, old.details_are_news)
		FROM profiles old WHERE old.id = $1 AND p.id = $2`, from, into); err != nil {
		return nil, fmt.Errorf("pass a profile's followers on: %w", err)
	}
	copies, err := postgres.All[Copy](ctx, tx, `
		WITH originals AS (
			SELECT *, nextval(pg_get_serial_sequence('interests', 'id')) AS copied
			FROM (SELECT * FROM active_interests WHERE profile_id = $1 AND id = ANY ($3) ORDER BY id) i),
		made AS (
			INSERT INTO interests (id, profile_id, user_id, kind, value, label, work_id, known_facts, dialect, at_pubmed, since, created_at)
			OVERRIDING SYSTEM VALUE
			SELECT copied, p.id, p.user_id, kind, CASE WHEN work_id IS NULL THEN value ELSE '' END, label, work_id,
			       (SELECT facts FROM papers WHERE id = o.work_id), dialect, at_pubmed, since, o.created_at
			FROM originals o, profiles p WHERE p.id = $2)
		SELECT id AS original, copied FROM originals`, from, into, interests)
	if err != nil {
		return nil, fmt.Errorf("copy interests: %w", err)
	}
	return copies, nil
}

// BackdateCopy dates an interest that was added again for an heir like its original, as TakeOver dates its own copies.
// It is then matched against the news that came while the original held.
func BackdateCopy(ctx context.Context, tx pgx.Tx, c Copy) error {
	if err := postgres.Exec(ctx, tx, `
		UPDATE interests copy SET since = least(copy.since, original.since), created_at = least(copy.created_at, original.created_at)
		FROM interests original WHERE original.id = $1 AND copy.id = $2`, c.Original, c.Copied); err != nil {
		return fmt.Errorf("date a copied interest: %w", err)
	}
	return nil
}

// CopyVerdicts gives one user another's verdicts on who wrote public works, for the names that the first one's profile follows.
func CopyVerdicts(ctx context.Context, tx pgx.Tx, from, to account.UserID, id ID) error {
	interests, err := InterestsWithoutOtherWorks(ctx, tx, to, id, nil)
	if err != nil {
		return fmt.Errorf("read the names that are followed: %w", err)
	}
	var names []string
	for _, i := range interests {
		if i.FollowsName() {
			names = append(names, paper.ParsePerson(i.Value).Key())
		}
	}
	return postgres.Exec(ctx, tx, `
		INSERT INTO author_verdicts (user_id, name, work_id, theirs, decided_at)
		SELECT $2, name, w.id, theirs, decided_at FROM author_verdicts JOIN works w ON w.id = work_id
		WHERE user_id = $1 AND name = ANY ($3) AND w.owner_id IS NULL FOR KEY SHARE OF w ON CONFLICT DO NOTHING`, from, to, names)
}
