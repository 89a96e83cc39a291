// Package edit changes a profile's interests, together with all that follows: look-ups, polls, and the papers that are waiting.
// Each change is one transaction under the user's own lock, so when it returns, the user's lists already show it.
package edit

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/match"
	"citewatch/domain/meaning"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/source/lookup"
	"citewatch/domain/source/poll"
)

// Add puts a draft into a profile, or returns the same interest if it is already there.
// A work that the library lacks is looked up in the background. Nothing that arrived earlier is emailed for it.
func Add(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID, d profile.Draft) (added profile.InterestID, err error) {
	err = account.WithLock(ctx, db, user, func(tx pgx.Tx) error {
		d, err := resolveWork(ctx, tx, user, d)
		if err != nil {
			return err
		}
		if _, err := insert(ctx, tx, user, id, d.Kind, []profile.Draft{d}); err != nil {
			return err
		}
		interest, err := profile.FindSame(ctx, tx, user, id, d)
		if err != nil {
			return fmt.Errorf("find the added interest: %w", err)
		}
		added = interest.ID
		if err := profile.DetachFromImport(ctx, tx, user, added); err != nil {
			return fmt.Errorf("make an imported interest the user's own: %w", err)
		}
		if nowAtPubMed := d.AtPubMed && !interest.AtPubMed; nowAtPubMed {
			return Update(ctx, tx, nil, user, added, d)
		}
		return nil
	})
	return added, err
}

// AddWorks is Add for many works of the library at once, as seeds or as tracked citations.
func AddWorks(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID, kind profile.Kind, works []library.WorkID) error {
	return account.WithLock(ctx, db, user, func(tx pgx.Tx) error {
		_, err := insertWorks(ctx, tx, user, id, kind, works)
		return err
	})
}

func insertWorks(ctx context.Context, tx pgx.Tx, user account.UserID, id profile.ID, kind profile.Kind, works []library.WorkID) (
	[]profile.Interest, error,
) {
	current, err := library.Pin(ctx, tx, works)
	if err != nil {
		return nil, err
	}
	drafts := make([]profile.Draft, len(current))
	for i, work := range current {
		drafts[i] = profile.Draft{Kind: kind, WorkID: work}
	}
	return insert(ctx, tx, user, id, kind, drafts)
}

// insert returns the interests that are new. They take over what the profile has lately dropped, and their polls start.
func insert(ctx context.Context, tx pgx.Tx, user account.UserID, id profile.ID, kind profile.Kind, drafts []profile.Draft) ([]profile.Interest, error) {
	added, err := profile.Insert(ctx, tx, user, id, kind, drafts)
	if err != nil || len(added) == 0 {
		return nil, err
	}
	if err := reconsider(ctx, tx, inbox.Change{UserID: user, ProfileID: id}); err != nil {
		return nil, err
	}
	return added, poll.Start(ctx, tx, added)
}

// Update makes a draft the next version of an interest of the same kind. The papers that wait because
// of the interest are matched again, and those that the profile no longer wants are dropped.
// With a nil encoder, what a description has found by meaning is dropped too, until a worker has encoded it.
func Update(ctx context.Context, db postgres.DB, encoder *meaning.Encoder, user account.UserID, id profile.InterestID, d profile.Draft) error {
	// The first use of a text model records it in the database. That happens here, so that a refused edit cannot roll it back.
	if _, err := encoder.Available(ctx, db); err != nil {
		return err
	}
	return account.WithLock(ctx, db, user, func(tx pgx.Tx) error {
		old, err := profile.GetInterest(ctx, tx, user, id)
		if err != nil {
			return err
		}
		if d.Kind != old.Kind {
			return invalid.Input("An interest keeps its kind. Remove it, and add one of the other kind.")
		}
		d, err := resolveWork(ctx, tx, user, d)
		if err != nil {
			return err
		}
		if sameWork := d.WorkID != 0 && d.WorkID == old.WorkID; sameWork || d == old.Draft {
			return nil
		}
		change := inbox.Change{UserID: user, ProfileID: old.ProfileID, Cause: inbox.Edited, Resumed: id}
		if !old.Kind.KeepsFinds() {
			if change.Ended, err = profile.Names(ctx, tx, user, []profile.Interest{old}); err != nil {
				return err
			}
		}
		updated, err := profile.Update(ctx, tx, old, d)
		if err != nil {
			return err
		}
		if err := poll.Reset(ctx, tx, updated); err != nil {
			return err
		}
		if err := encoder.Descriptions(ctx, tx, old.ProfileID); err != nil {
			return err
		}
		if err := reconsider(ctx, tx, change); err != nil {
			return err
		}
		return poll.Start(ctx, tx, []profile.Interest{updated})
	})
}

// Remove takes interests out of one profile. Of the papers that wait because of them, it drops those that the profile no longer wants.
func Remove(ctx context.Context, db postgres.DB, user account.UserID, interests ...profile.Interest) error {
	if len(interests) == 0 {
		return nil
	}
	return account.WithLock(ctx, db, user, func(tx pgx.Tx) error {
		names, err := profile.Names(ctx, tx, user, interests)
		if err != nil {
			return err
		}
		followed, err := match.LastMatchedEvent(ctx, tx, user)
		if err != nil {
			return err
		}
		id := interests[0].ProfileID
		if err := profile.Remove(ctx, tx, user, id, slices.Collect(maps.Keys(names)), followed); err != nil {
			return err
		}
		return reconsider(ctx, tx, inbox.Change{UserID: user, ProfileID: id, Ended: names, Cause: inbox.Removed})
	})
}

// Restore undoes the removal of an interest: what was dropped comes back, and the news that came meanwhile is matched.
// It does nothing to an interest that is there.
func Restore(ctx context.Context, db postgres.DB, user account.UserID, id profile.InterestID) error {
	return account.WithLock(ctx, db, user, func(tx pgx.Tx) error {
		versions, err := profile.Versions(ctx, tx, user, id)
		if err != nil || versions[0].Active() {
			return err
		}
		removed := versions[0]
		if !removed.Restorable() {
			return invalid.Input("It was removed too long ago to be brought back. Add it again instead.")
		}
		if _, err := library.Pin(ctx, tx, []library.WorkID{removed.WorkID}); err != nil {
			return err
		}
		if err := profile.Restore(ctx, tx, removed); err != nil {
			return err
		}
		// Its look-up may have been given up meanwhile.
		if _, err := resolveWork(ctx, tx, user, removed.Draft); err != nil {
			return err
		}
		if err := reconsider(ctx, tx, inbox.Change{UserID: user, ProfileID: removed.ProfileID, Resumed: id}); err != nil {
			return err
		}
		return match.CatchUp(ctx, tx, id)
	})
}

// resolveWork gives a draft that names a work the present id of that work, pinned, and has it looked up if it has no record.
func resolveWork(ctx context.Context, tx pgx.Tx, user account.UserID, d profile.Draft) (profile.Draft, error) {
	if !d.Kind.AboutWork() {
		return d, nil
	}
	ids := []paper.ID{paper.ID(d.Value)}
	if d.WorkID == 0 {
		reserved, err := library.Reserve(ctx, tx, user, ids)
		if err != nil {
			return d, err
		}
		d.WorkID = reserved[0]
	}
	work, err := library.GetPinned(ctx, tx, user, d.WorkID)
	if err != nil {
		return d, err
	}
	d.WorkID = work.WorkID
	if hasRecord := work.ID != 0; hasRecord {
		return d, nil
	}
	if d.Value == "" {
		if ids, err = library.IDs(ctx, tx, user, work.WorkID); err != nil {
			return d, fmt.Errorf("find the identifiers of work %d: %w", work.WorkID, err)
		}
	}
	return d, lookup.Ask(ctx, tx, user, ids[:min(len(ids), 1)])
}
