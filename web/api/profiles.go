package api

import (
	"context"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/invalid"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
	"citewatch/domain/relevance"
)

// A Profile is a named set of interests. Its feed's address is a secret, and is left out.
type Profile struct {
	ID       profile.ID         `json:"id"`
	Name     string             `json:"name"`
	Paused   bool               `json:"paused" doc:"A paused profile goes on collecting papers, but emails none."`
	Amount   float64            `json:"amount,omitempty" doc:"The most suggestions in an average week."`
	Appetite relevance.Appetite `json:"appetite,omitempty" enum:"broad,balanced,best" doc:"Whether its suggestions should rather miss little, or be only the best."`
	Method   relevance.Method   `json:"method,omitempty" enum:"default,classic" doc:"How its suggestions are scored."`
	Lab      string             `json:"lab,omitempty" doc:"The lab with which you share it, or in which you follow it."`
	Followed bool               `json:"followed" doc:"Whether it stands for a lab's profile that you follow. It then has no interests, amount, appetite or method, and deleting it stops following."`
}

// Profiles are all of a user's, who can have too few to need pages.
type Profiles struct {
	Items []Profile `json:"items"`
}

// A NewProfile is one to create.
type NewProfile struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty" doc:"A sentence about the subject, which becomes the profile's first interest."`
}

// A ProfileChange has the fields that are to change.
type ProfileChange struct {
	Name     *string             `json:"name,omitempty"`
	Paused   *bool               `json:"paused,omitempty"`
	Amount   *float64            `json:"amount,omitempty"`
	Appetite *relevance.Appetite `json:"appetite,omitempty" enum:"broad,balanced,best"`
	Method   *relevance.Method   `json:"method,omitempty" enum:"default,classic"`
}

// InProfile is the profile in an address.
type InProfile struct {
	Profile profile.ID `path:"profile" minimum:"1" doc:"The profile's id."`
}

// ByProfile is a profile to which a request may be narrowed.
type ByProfile struct {
	Profile profile.ID `query:"profile" minimum:"1" doc:"The id of one of your profiles, to leave out the others."`
}

// checkProfile refuses a profile that is not the user's, which would otherwise look like an empty one. It lets 0 pass.
func (s *server) checkProfile(ctx context.Context, id profile.ID) (err error) {
	if id != 0 {
		_, err = profile.GetWithFollowed(ctx, s.Pool, user(ctx), id)
	}
	return err
}

func profileOf(p profile.Profile, settings relevance.Settings) Profile {
	shown := Profile{ID: p.ID, Name: p.Name, Paused: p.Paused, Lab: p.Lab, Followed: p.Follows != 0}
	if !shown.Followed {
		shown.Amount, shown.Appetite, shown.Method = settings.Amount, settings.Appetite, settings.Method
	}
	return shown
}

// checkEditable refuses a profile that the user only follows.
func checkEditable(ctx context.Context, db postgres.DB, id profile.ID) error {
	p, err := profile.GetWithFollowed(ctx, db, user(ctx), id)
	if err == nil && p.Follows != 0 {
		err = invalid.Input("“%s” is a profile of %s that you follow. Here you can only pause it, or delete it to stop following.", p.Name, p.Lab)
	}
	return err
}

func readProfile(ctx context.Context, db postgres.DB, id profile.ID) (*answer[Profile], error) {
	stored, err := profile.GetWithFollowed(ctx, db, user(ctx), id)
	if err != nil {
		return nil, err
	}
	settings, err := relevance.SettingsOf(ctx, db, user(ctx), id)
	return &answer[Profile]{profileOf(stored, settings)}, err
}

func (s *server) listProfiles(ctx context.Context, _ *nothing) (*answer[Profiles], error) {
	all, err := profile.ListWithFollowed(ctx, s.Pool, user(ctx))
	if err != nil {
		return nil, err
	}
	settings, err := relevance.AllSettings(ctx, s.Pool, user(ctx))
	if err != nil {
		return nil, err
	}
	items := []Profile{}
	for _, p := range all {
		if own, stillExists := settings[p.ID]; stillExists {
			items = append(items, profileOf(p, own))
		}
	}
	return &answer[Profiles]{Profiles{items}}, nil
}

func (s *server) getProfile(ctx context.Context, in *InProfile) (*answer[Profile], error) {
	return readProfile(ctx, s.Pool, in.Profile)
}

func (s *server) createProfile(ctx context.Context, in *struct{ Body NewProfile }) (*answer[Profile], error) {
	id, _, err := edit.CreateProfile(ctx, s.Pool, user(ctx), in.Body.Name, in.Body.Description)
	if err != nil {
		return nil, err
	}
	return readProfile(ctx, s.Pool, id)
}

func (s *server) changeProfile(ctx context.Context, in *struct {
	InProfile
	Body ProfileChange
}) (*answer[Profile], error) {
	if err := account.WithLock(ctx, s.Pool, user(ctx), func(tx pgx.Tx) error { return in.Body.apply(ctx, tx, in.Profile) }); err != nil {
		return nil, err
	}
	return readProfile(ctx, s.Pool, in.Profile)
}

// apply does what the forms of a profile's settings do, in one transaction, so that a refused field changes none of the others.
func (c ProfileChange) apply(ctx context.Context, tx pgx.Tx, id profile.ID) error {
	if onlyPauses := c == (ProfileChange{Paused: c.Paused}); !onlyPauses {
		if err := checkEditable(ctx, tx, id); err != nil {
			return err
		}
	}
	present, err := relevance.SettingsOf(ctx, tx, user(ctx), id)
	if err == nil && c.Name != nil {
		err = profile.Rename(ctx, tx, user(ctx), id, *c.Name)
	}
	if err == nil && c.Paused != nil {
		err = profile.SetPaused(ctx, tx, user(ctx), id, *c.Paused)
	}
	wanted := relevance.Settings{
		Amount:   valueOr(c.Amount, present.Amount),
		Appetite: valueOr(c.Appetite, present.Appetite),
		Method:   valueOr(c.Method, present.Method),
	}
	if err == nil && wanted != present {
		err = relevance.Configure(ctx, tx, user(ctx), id, wanted)
	}
	return err
}

func (s *server) deleteProfile(ctx context.Context, in *InProfile) (*nothing, error) {
	return &nothing{}, edit.DeleteProfile(ctx, s.Pool, user(ctx), in.Profile)
}
