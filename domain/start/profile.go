package start

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/library"
	"citewatch/domain/meaning"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
)

func draftsOf(sentence, pasted string) []profile.Draft {
	if sentence == "" {
		return namedSeeds(pasted)
	}
	return append([]profile.Draft{{Kind: profile.Description, Value: sentence}}, namedSeeds(pasted)...)
}

// fillProfile gives the start's profile what the answer names, and takes out what only the answer before named.
func (s *Start) fillProfile(ctx context.Context, tx pgx.Tx, encoder *meaning.Encoder, a Answer) error {
	wanted := draftsOf(a.Sentence, a.Pasted)
	switch {
	case s.ProfileID == 0 || !s.MadeProfile:
		if err := s.findOrCreateProfile(ctx, tx, wanted, nameFor(a.Sentence)); err != nil || !s.MadeProfile {
			return err
		}
	case a.Sentence != s.Sentence:
		if err := s.rename(ctx, tx, nameFor(a.Sentence)); err != nil {
			return err
		}
	}
	for _, d := range wanted {
		if _, err := edit.Add(ctx, tx, s.UserID, s.ProfileID, d); err != nil {
			return err
		}
	}
	if err := encoder.Descriptions(ctx, tx, s.ProfileID); err != nil {
		return err
	}
	for _, before := range draftsOf(s.Sentence, s.Pasted) {
		if slices.Contains(wanted, before) {
			continue
		}
		if err := s.remove(ctx, tx, before, wanted); err != nil {
			return fmt.Errorf("take out an earlier answer: %w", err)
		}
	}
	return s.dropIfEmpty(ctx, tx)
}

// remove takes a draft out of the start's profile, unless one of the wanted names the same paper in another way.
func (s Start) remove(ctx context.Context, tx pgx.Tx, d profile.Draft, wanted []profile.Draft) error {
	interest, err := s.interestOf(ctx, tx, d)
	if err != nil || interest.ID == 0 {
		return err
	}
	for _, other := range wanted {
		if same, err := s.interestOf(ctx, tx, other); err != nil || same.ID == interest.ID {
			return err
		}
	}
	return edit.Remove(ctx, tx, s.UserID, interest)
}

// interestOf returns the zero Interest if the start's profile lacks the draft.
func (s Start) interestOf(ctx context.Context, tx pgx.Tx, d profile.Draft) (interest profile.Interest, err error) {
	if d.Kind == profile.Seed {
		d.WorkID, err = library.Find(ctx, tx, s.UserID, paper.ID(d.Value))
	}
	if err == nil {
		interest, err = profile.FindSame(ctx, tx, s.UserID, s.ProfileID, d)
	}
	if errors.Is(err, postgres.ErrNotFound) {
		return profile.Interest{}, nil
	}
	return interest, err
}

// dropIfEmpty deletes the start's profile if it has no interest, rating or paper left, as when an import has replaced its sentence.
func (s *Start) dropIfEmpty(ctx context.Context, tx pgx.Tx) error {
	used, err := postgres.Value[bool](ctx, tx, `
		SELECT EXISTS (SELECT FROM active_interests WHERE profile_id = $1) OR EXISTS (SELECT FROM ratings WHERE profile_id = $1)
		    OR EXISTS (SELECT FROM reasons WHERE user_id = $2 AND profile_id = $1)`, s.ProfileID, s.UserID)
	if err != nil || used {
		return err
	}
	empty := s.ProfileID
	s.ProfileID = 0
	return edit.DeleteProfile(ctx, tx, s.UserID, empty)
}

// findOrCreateProfile takes a profile of the user's that has all the wanted drafts, as when they go through the start again. Otherwise it makes one.
func (s *Start) findOrCreateProfile(ctx context.Context, tx pgx.Tx, wanted []profile.Draft, name string) error {
	s.ProfileID, s.MadeProfile = 0, false
	if len(wanted) == 0 {
		return nil
	}
	profiles, err := profile.ListWithFollowed(ctx, tx, s.UserID)
	if err != nil {
		return err
	}
	for _, p := range profiles {
		s.ProfileID = p.ID
		if found, err := s.hasAll(ctx, tx, wanted); err != nil || found {
			return err
		}
	}
	s.MadeProfile = true
	s.ProfileID, err = profile.Create(ctx, tx, s.UserID, freeName(name, profiles))
	return err
}

func (s Start) hasAll(ctx context.Context, tx pgx.Tx, drafts []profile.Draft) (bool, error) {
	for _, d := range drafts {
		if interest, err := s.interestOf(ctx, tx, d); err != nil || interest.ID == 0 {
			return false, err
		}
	}
	return true, nil
}
