package lab

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/delivery"
	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/meaning"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/profile/addbox"
	"citewatch/domain/profile/edit"
)

// isShown holds for the interests i that a lab sees: all but the papers that are known only from the owner's own records.
// A bare identifier that has not been looked up yet tells nothing private.
const isShown = `(
	i.work_id IS NULL
	OR EXISTS (SELECT FROM papers WHERE id = i.work_id AND owner_id IS NULL)
	OR EXISTS (
		SELECT FROM works w WHERE w.id = i.work_id
		AND (w.owner_id IS NULL OR i.value ~ '^(doi|arxiv|pmid|openalex):')
		AND ((w.owner_id IS NULL AND i.kind = 'citation') OR NOT EXISTS (SELECT FROM records WHERE work_id = w.id AND owner_id = i.user_id))))`

// An Interest is one of a shared profile's, as the lab sees it.
type Interest struct {
	ID profile.InterestID
	profile.Draft
	Version int
	Name    string
	// Failing is set if it cannot be read, or its poll fails.
	Failing bool
}

// Interests are a page of those that a lab sees of a profile.
type Interests struct {
	List []Interest
	// Shown counts them all, and Private the rest.
	Shown, Private int
}

// InterestsOf returns what a lab sees, or would see, of one of a user's profiles. The few that name no paper come first.
func InterestsOf(ctx context.Context, db postgres.DB, owner account.UserID, id profile.ID, page library.Page) (Interests, error) {
	const own = `active_interests i WHERE i.user_id = $1 AND i.profile_id = $2`
	all, err := postgres.One[Interests](ctx, db, `
		SELECT count(*) FILTER (WHERE shown) AS shown, count(*) FILTER (WHERE NOT shown) AS private
		FROM (SELECT `+isShown+` AS shown FROM `+own+` OFFSET 0) i`, owner, id)
	if err != nil {
		return all, fmt.Errorf("count a shared profile's interests: %w", err)
	}
	ids, err := postgres.Column[profile.InterestID](ctx, db, `
		SELECT id FROM `+own+` AND `+isShown+` ORDER BY work_id IS NOT NULL, array_position($3, kind), id DESC LIMIT $4 OFFSET $5`,
		owner, id, profile.Kinds, page.Size, page.Offset)
	if err != nil {
		return all, fmt.Errorf("list a shared profile's interests: %w", err)
	}
	all.List, err = describe(ctx, db, owner, ids)
	return all, err
}

// describe returns interests as the lab sees them, in the order of their ids. It must be given only ones that the lab may see.
func describe(ctx context.Context, db postgres.DB, owner account.UserID, ids []profile.InterestID) ([]Interest, error) {
	interests, err := profile.LastVersions(ctx, db, owner, ids)
	if err != nil {
		return nil, fmt.Errorf("read interests: %w", err)
	}
	slices.SortFunc(interests, func(a, b profile.Interest) int { return slices.Index(ids, a.ID) - slices.Index(ids, b.ID) })
	works, err := profile.WorksOf(ctx, db, library.Public, interests)
	if err != nil {
		return nil, err
	}
	failing, err := postgres.Column[profile.InterestID](ctx, db, `
		SELECT id FROM interests i WHERE id = ANY ($1)
		AND (unreadable_since IS NOT NULL OR EXISTS (SELECT FROM polls WHERE interest_id = i.id AND failing_since IS NOT NULL))`, ids)
	described := make([]Interest, len(interests))
	for at, i := range interests {
		d := Interest{ID: i.ID, Draft: i.Draft, Version: i.Version, Name: i.Title(), Failing: slices.Contains(failing, i.ID)}
		switch public, isPublic := works[i.WorkID]; {
		case isPublic:
			d.Name, d.Value = public.Title, "" // it may have been added by a private address
		case i.Kind.AboutWork():
			d.Name, d.WorkID = paper.ID(i.Value).Label(), 0
		}
		described[at] = d
	}
	return described, err
}

// asEditor runs do under the locks of the lab and of the profile's owner, if the user may edit the profile.
func asEditor(ctx context.Context, db postgres.DB, user account.UserID, id profile.SharedID, do func(pgx.Tx, Shared) error) error {
	return withShared(ctx, db, user, id, func(tx pgx.Tx, s Shared) error {
		if err := s.CheckEdits(); err != nil {
			return err
		}
		if err := account.Lock(ctx, tx, s.Owner); err != nil {
			return err
		}
		return do(tx, s)
	})
}

// CheckEdits refuses a member who may not change the profile's interests.
func (s Shared) CheckEdits() error {
	if !s.Edits {
		return invalid.Input("You cannot change “%s”. Ask %s, who owns it, to let you.", s.Name, s.OwnerEmail)
	}
	return nil
}

// Add puts drafts into a shared profile, all or none. Papers must be public, or be given by an identifier.
func Add(ctx context.Context, db postgres.DB, user account.UserID, id profile.SharedID, drafts []profile.Draft) (added addbox.Addition, err error) {
	err = asEditor(ctx, db, user, id, func(tx pgx.Tx, s Shared) error {
		for _, d := range drafts {
			if err := checkPublic(ctx, tx, d); err != nil {
				return err
			}
		}
		added, err = addbox.Add(ctx, tx, s.Owner, s.ProfileID, "", drafts)
		return err
	})
	return added, err
}

func checkPublic(ctx context.Context, tx pgx.Tx, d profile.Draft) error {
	if d.WorkID != 0 {
		_, err := library.Get(ctx, tx, library.Public, d.WorkID)
		return err
	}
	// What an address leads to would be read for the owner alone.
	if d.Kind.AboutWork() && paper.ID(d.Value).Scheme() == paper.Page {
		return invalid.Input("Give a paper by its DOI, arXiv id, PMID or title. Only the profile's owner can add one by its address.")
	}
	return nil
}

// shownInterest returns an interest that the lab sees, or saw until it was removed.
func (s Shared) shownInterest(ctx context.Context, tx pgx.Tx, id profile.InterestID) (profile.Interest, error) {
	if _, err := postgres.Value[profile.InterestID](ctx, tx, `
		SELECT id FROM interests i WHERE id = $1 AND profile_id = $2 AND coalesce(removed_at > $3, true) AND `+isShown,
		id, s.ProfileID, s.SharedAt); err != nil {
		return profile.Interest{}, err
	}
	versions, err := profile.Versions(ctx, tx, s.Owner, id)
	if err != nil {
		return profile.Interest{}, err
	}
	return versions[0], nil
}

// Remove takes an interest out of a shared profile.
func Remove(ctx context.Context, db postgres.DB, user account.UserID, id profile.SharedID, interest profile.InterestID) error {
	return asEditor(ctx, db, user, id, func(tx pgx.Tx, s Shared) error {
		i, err := s.shownInterest(ctx, tx, interest)
		if err != nil || !i.Active() {
			return err
		}
		if err := s.tellOwner(ctx, tx, user, delivery.InterestRemoved, i.ID); err != nil {
			return err
		}
		return edit.Remove(ctx, tx, s.Owner, i)
	})
}

// tellOwner tells of an editor's change to an interest, unless the editor is the owner. It is called first, so as to name the interest as it was.
func (s Shared) tellOwner(ctx context.Context, tx pgx.Tx, editor account.UserID, kind delivery.LabChangeKind, id profile.InterestID) error {
	if s.Owns {
		return nil
	}
	by, err := account.Get(ctx, tx, editor)
	if err != nil {
		return fmt.Errorf("read a profile's editor: %w", err)
	}
	described, err := describe(ctx, tx, s.Owner, []profile.InterestID{id})
	if err != nil {
		return err
	}
	return delivery.AddLabChange(ctx, tx, s.Owner, delivery.LabChange{
		Kind: kind, Lab: s.Lab, By: by.Email, Profile: s.Name, ProfileID: s.ProfileID, Interest: described[0].Name, InterestID: id,
	})
}

// Restore undoes Remove.
func Restore(ctx context.Context, db postgres.DB, user account.UserID, id profile.SharedID, interest profile.InterestID) error {
	return asEditor(ctx, db, user, id, func(tx pgx.Tx, s Shared) error {
		if _, err := s.shownInterest(ctx, tx, interest); err != nil {
			return err
		}
		if err := delivery.RetractRemoval(ctx, tx, s.OwnerEmail, interest); err != nil {
			return err
		}
		return edit.Restore(ctx, tx, s.Owner, interest)
	})
}

// A Rewording is new text for an interest that names no paper.
type Rewording struct {
	Interest profile.InterestID
	// Version is the one that the editor was shown.
	Version int
	Typed   string
}

// draft reads the new text as an interest of the same kind. Keywords keep their dialect.
func (r Rewording) draft(i profile.Interest) (profile.Draft, error) {
	if i.Kind != profile.Keywords {
		return profile.ParseDraft(i.Kind, r.Typed)
	}
	keywords := i.TypedKeywords()
	keywords.Text = r.Typed
	return keywords.Draft()
}

// Reword changes an interest of a shared profile, unless someone else has changed it meanwhile.
func Reword(ctx context.Context, db postgres.DB, encoder *meaning.Encoder, user account.UserID, id profile.SharedID, r Rewording) error {
	// The first use of a text model is recorded in the database. That is done outside the transaction, which a refused edit rolls back.
	if _, err := encoder.Available(ctx, db); err != nil {
		return err
	}
	return asEditor(ctx, db, user, id, func(tx pgx.Tx, s Shared) error {
		i, err := s.shownInterest(ctx, tx, r.Interest)
		if err != nil {
			return err
		}
		if i.Kind.AboutWork() {
			return postgres.ErrNotFound
		}
		d, err := r.draft(i)
		switch {
		case err != nil:
			return err
		case !i.Active():
			return invalid.Input("Someone has removed this interest meanwhile. Add it again if you want it.")
		case i.Version != r.Version && d != i.Draft:
			return invalid.Input("Someone has changed this interest meanwhile. Save again to replace what they wrote.")
		}
		if d != i.Draft {
			if err := s.tellOwner(ctx, tx, user, delivery.InterestReworded, i.ID); err != nil {
				return err
			}
		}
		return edit.Update(ctx, tx, encoder, s.Owner, i.ID, d)
	})
}
