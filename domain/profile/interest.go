package profile

import (
	"context"
	"fmt"
	"time"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
)

// InterestID identifies an interest.
type InterestID int64

// An Interest is one thing that a profile watches for, in one of its versions.
type Interest struct {
	Draft
	ID        InterestID
	ProfileID ID
	UserID    account.UserID
	// Label is the name behind an author's id, or a page's title, once it is known.
	Label string
	// Version counts from 1. It has held since Since and, if it has been edited or removed, until Until.
	Version int
	Since   time.Time
	Until   *time.Time
	// Removed is set on the last version of an interest that has been removed.
	Removed bool
}

// Active reports whether the version still holds.
func (i Interest) Active() bool { return i.Until == nil }

// HeldAt reports whether the version held at some moment.
func (i Interest) HeldAt(moment time.Time) bool {
	return !i.Since.After(moment) && (i.Active() || i.Until.After(moment))
}

// UndoPeriod is how long a removal can be undone.
const UndoPeriod = 30 * 24 * time.Hour

// Restorable reports whether the interest has been removed, and that can still be undone.
func (i Interest) Restorable() bool { return i.Removed && time.Since(*i.Until) < UndoPeriod }

// interestColumns are those of interest_versions i.
const interestColumns = `i.id, i.profile_id, i.user_id, i.kind, i.value, i.label, coalesce(i.work_id, 0) AS work_id, i.version, i.since,
	i.until, i.removed, i.dialect, i.at_pubmed`

const selectActive = `SELECT ` + interestColumns + ` FROM interest_versions i WHERE until IS NULL AND `

// Interests returns a profile's interests, oldest first.
func Interests(ctx context.Context, db postgres.DB, user account.UserID, profile ID) ([]Interest, error) {
	return postgres.All[Interest](ctx, db, selectActive+`user_id = $1 AND profile_id = $2 ORDER BY id`, user, profile)
}

// PageOfInterests returns a page of a profile's interests of some kinds, kind after kind and oldest first,
// and counts them as far as the page's Reach.
func PageOfInterests(ctx context.Context, db postgres.DB, user account.UserID, profile ID, kinds []Kind, page library.Page) ([]Interest, int, error) {
	ids, err := interestIDs(ctx, db, "active_interests", user, profile, kinds, page)
	if err != nil || len(ids) == 0 {
		return nil, 0, err
	}
	interests, err := postgres.All[Interest](ctx, db, selectActive+`id = ANY ($1) ORDER BY array_position($1, id)`, library.Cut(ids, page))
	return interests, len(ids), err
}

// interestIDs returns the first ids, up to a page's Reach, from the table of interests or a view of it.
func interestIDs(ctx context.Context, db postgres.DB, table string, user account.UserID, profile ID, kinds []Kind, page library.Page) ([]InterestID, error) {
	ids, err := postgres.Column[InterestID](ctx, db, `
		SELECT i.id FROM profiles p, unnest($3::text[]) WITH ORDINALITY k (kind, place),
		     LATERAL (SELECT id FROM `+table+` WHERE (profile_id, kind) = (p.id, k.kind) ORDER BY id LIMIT $4) i
		WHERE p.user_id = $1 AND p.id = $2 ORDER BY place, i.id LIMIT $4`, user, profile, kinds, page.Reach())
	if err != nil {
		return nil, fmt.Errorf("list a profile's interests: %w", err)
	}
	return ids, nil
}

// GetInterest returns one of a user's interests, unless it has been removed.
func GetInterest(ctx context.Context, db postgres.DB, user account.UserID, id InterestID) (Interest, error) {
	return postgres.One[Interest](ctx, db, selectActive+`user_id = $1 AND id = $2`, user, id)
}

// Versions returns all versions of one of a user's interests, the last first, or postgres.ErrNotFound. The interest may have been removed.
func Versions(ctx context.Context, db postgres.DB, user account.UserID, id InterestID) ([]Interest, error) {
	versions, err := postgres.All[Interest](ctx, db, `
		SELECT `+interestColumns+` FROM interest_versions i WHERE user_id = $1 AND id = $2 ORDER BY version DESC`, user, id)
	if err == nil && len(versions) == 0 {
		err = postgres.ErrNotFound
	}
	return versions, err
}

// RecentlyRemoved returns, the latest first, a page of a profile's interests that can be restored, less those that it has again.
func RecentlyRemoved(ctx context.Context, db postgres.DB, user account.UserID, profile ID, page library.Page) ([]Interest, error) {
	return postgres.All[Interest](ctx, db, `
		SELECT `+interestColumns+` FROM interest_versions i
		WHERE user_id = $1 AND profile_id = $2 AND removed AND until > now() - $3::interval AND NOT EXISTS (
			SELECT FROM active_interests again WHERE (again.profile_id, again.kind, again.dialect) = (i.profile_id, i.kind, i.dialect)
			AND coalesce(again.work_id::text, md5(again.value)) = coalesce(i.work_id::text, md5(i.value)))
		ORDER BY until DESC, id LIMIT $4 OFFSET $5`, user, profile, UndoPeriod, page.Size, page.Offset)
}

// InterestsIn returns a user's seeds and tracked citations that name a work.
func InterestsIn(ctx context.Context, db postgres.DB, user account.UserID, work library.WorkID) ([]Interest, error) {
	return postgres.All[Interest](ctx, db, selectActive+`user_id = $1 AND work_id = $2 ORDER BY id`, user, work)
}

// ByIDs returns interests of any user, for the jobs that serve them all.
func ByIDs(ctx context.Context, db postgres.DB, ids []InterestID) ([]Interest, error) {
	return postgres.All[Interest](ctx, db, selectActive+`id = ANY ($1) ORDER BY id`, ids)
}

// Title returns what to call an interest that does not name a work.
func (i Interest) Title() string {
	switch {
	case i.Label != "":
		return i.Label
	case i.Kind == Keywords:
		return i.keywordTitle()
	case i.PubMedQuery() != "":
		return "PubMed: " + i.PubMedQuery()
	case i.AuthorID() != "":
		return i.AuthorID().Label()
	}
	return i.Value
}

// Names returns what to call each of a user's interests.
func Names(ctx context.Context, db postgres.DB, user account.UserID, interests []Interest) (map[InterestID]string, error) {
	works, err := WorksOf(ctx, db, user, interests)
	names := make(map[InterestID]string, len(interests))
	for _, i := range interests {
		if i.Kind.AboutWork() {
			names[i.ID] = works[i.WorkID].Title
		} else {
			names[i.ID] = i.Title()
		}
	}
	return names, err
}

// InterestsWithoutOtherWorks returns a profile's interests, less the seeds and tracked citations of works other than the given ones.
// A profile may have 50,000 of those.
func InterestsWithoutOtherWorks(ctx context.Context, db postgres.DB, user account.UserID, profile ID, works []library.WorkID) ([]Interest, error) {
	return postgres.All[Interest](ctx, db, selectActive+`user_id = $1 AND profile_id = $2 AND (kind = ANY ($3) OR work_id = ANY ($4)) ORDER BY id`,
		user, profile, kindsAboutWorks(false), works)
}

// InterestsAfter returns some of a profile's interests, oldest first. An empty kind stands for all.
func InterestsAfter(ctx context.Context, db postgres.DB, user account.UserID, profile ID, kind Kind, after InterestID, limit int) ([]Interest, error) {
	interests, err := postgres.All[Interest](ctx, db, selectActive+`id = ANY (ARRAY (
		SELECT id FROM active_interests WHERE user_id = $1 AND profile_id = $2 AND $3 IN ('', kind) AND id > $4 ORDER BY id LIMIT $5)) ORDER BY id`,
		user, profile, kind, after, limit)
	if err != nil {
		return nil, fmt.Errorf("list a profile's interests: %w", err)
	}
	return interests, nil
}

// InterestsAmong returns those of some interests that one of a user's profiles has, oldest first.
func InterestsAmong(ctx context.Context, db postgres.DB, user account.UserID, profile ID, ids []InterestID) ([]Interest, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	return postgres.All[Interest](ctx, db, selectActive+`user_id = $1 AND profile_id = $2 AND id = ANY ($3) ORDER BY id`, user, profile, ids)
}

// WorksOf returns the works that a user's interests name.
func WorksOf(ctx context.Context, db postgres.DB, user account.UserID, interests []Interest) (map[library.WorkID]library.Paper, error) {
	works := make([]library.WorkID, len(interests))
	for i, interest := range interests {
		works[i] = interest.WorkID
	}
	return library.Papers(ctx, db, user, works)
}
