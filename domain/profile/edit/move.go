package edit

import (
	"context"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/delivery"
	"citewatch/domain/inbox"
	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/match"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/relevance"
	"citewatch/domain/zotero/seeding"
)

// Move takes interests from one of a user's profiles to another, with what they have found and its ratings. If there is
// a name, they go to the profile with that name instead, which is made if the user has none. It returns where they went.
func Move(ctx context.Context, db postgres.DB, user account.UserID, from, into profile.ID, name string, ids []profile.InterestID) (profile.ID, error) {
	err := account.WithLock(ctx, db, user, func(tx pgx.Tx) (err error) {
		if name != "" {
			if into, err = profile.FindOrCreate(ctx, tx, user, name); err != nil {
				return err
			}
		}
		if _, _, err := checkSourceAndTarget(ctx, tx, user, from, into); err != nil {
			return err
		}
		if len(ids) == 0 {
			return invalid.Input("Tick the interests that are to move.")
		}
		return move(ctx, tx, inbox.Move{UserID: user, From: from, Into: into, Interests: ids})
	})
	return into, err
}

// Merge moves all that one of a user's profiles has, or has been told, into another, and deletes it.
func Merge(ctx context.Context, db postgres.DB, user account.UserID, from, into profile.ID) error {
	return account.WithLock(ctx, db, user, func(tx pgx.Tx) error {
		source, target, err := checkSourceAndTarget(ctx, tx, user, from, into)
		if err != nil {
			return err
		}
		if err := checkUnshared(source); err != nil {
			return err
		}
		// A merge would also bring the lab the source's removed interests and chat channels.
		if target.SharedID != 0 {
			return invalid.Input("“%s” is shared with %s. Move the interests that the lab may see into it instead.", target.Name, target.Lab)
		}
		ids, err := profile.AllInterestIDs(ctx, tx, user, from)
		if err != nil {
			return err
		}
		if err := profile.MergeSettings(ctx, tx, user, from, into, relevance.MaxAmount); err != nil {
			return err
		}
		if err := delivery.MoveChannels(ctx, tx, from, into); err != nil {
			return err
		}
		if err := move(ctx, tx, inbox.Move{UserID: user, From: from, Into: into, Interests: ids, Whole: true}); err != nil {
			return err
		}
		if err := relevance.MergeFeedback(ctx, tx, from, into); err != nil {
			return err
		}
		if err := seeding.FollowMerge(ctx, tx, from, into); err != nil {
			return err
		}
		return profile.Delete(ctx, tx, user, from)
	})
}

func checkSourceAndTarget(ctx context.Context, tx pgx.Tx, user account.UserID, from, into profile.ID) (source, target profile.Profile, err error) {
	if source, err = profile.Get(ctx, tx, user, from); err != nil {
		return source, target, err
	}
	if into == 0 || into == from {
		return source, target, invalid.Input("Choose another profile.")
	}
	if target, err = profile.Get(ctx, tx, user, into); err != nil {
		return source, target, err
	}
	if target.Paused && !source.Paused {
		return source, target, invalid.Input(
			"“%s” is paused, so these papers would no longer be emailed. Resume it first, or pause “%s” too.", target.Name, source.Name)
	}
	return source, target, nil
}

func move(ctx context.Context, tx pgx.Tx, m inbox.Move) error {
	interests, err := profile.LastVersions(ctx, tx, m.UserID, m.Interests)
	if err != nil {
		return err
	}
	works := make([]library.WorkID, len(interests))
	for at, i := range interests {
		works[at] = i.WorkID
		if i.ProfileID != m.From {
			return invalid.Input("Some of these interests are in another profile by now. Tick them again.")
		}
	}
	if len(interests) == 0 && !m.Whole {
		return postgres.ErrNotFound
	}
	if _, err := library.Pin(ctx, tx, works); err != nil {
		return err
	}
	if m.Twins, err = profile.FindTwins(ctx, tx, m.UserID, m.Interests, m.Into); err != nil {
		return err
	}
	if err := removeSpares(ctx, tx, m); err != nil {
		return err
	}
	if err := profile.Move(ctx, tx, m.UserID, m.From, m.Into, m.Interests, m.Twins); err != nil {
		return err
	}
	found, err := m.Apply(ctx, tx)
	if err != nil {
		return err
	}
	if err := delivery.PassOverMoved(ctx, tx, m.Into, found); err != nil {
		return err
	}
	return relevance.MoveRatings(ctx, tx, m.From, m.Into, found)
}

// removeSpares removes one of each pair of twins, and does not delete it, so that news which came while only it was there is still matched.
func removeSpares(ctx context.Context, tx pgx.Tx, m inbox.Move) error {
	followed, err := match.LastMatchedEvent(ctx, tx, m.UserID)
	if err != nil {
		return err
	}
	spares := make([]profile.InterestID, len(m.Twins))
	for i, twins := range m.Twins {
		spares[i] = twins.Spare
	}
	for _, id := range []profile.ID{m.From, m.Into} {
		if err := profile.Remove(ctx, tx, m.UserID, id, spares, followed); err != nil {
			return err
		}
	}
	return nil
}
