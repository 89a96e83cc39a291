package meaning

import (
	"context"
	"errors"
	"fmt"

	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// Descriptions gives vectors to the profiles' descriptions that lack one, if this process can encode.
func (e *Encoder) Descriptions(ctx context.Context, db postgres.DB, profiles ...profile.ID) error {
	model, err := e.inUse(ctx, db)
	if err != nil || model == nil {
		return err
	}
	missing, err := postgres.All[struct {
		InterestID profile.InterestID
		Version    int
		Text       string
	}](ctx, db, `SELECT interest_id, version, text FROM descriptions WHERE vector IS NULL AND profile_id = ANY ($1)`, profiles)
	if err != nil {
		return fmt.Errorf("list the descriptions to encode: %w", err)
	}
	for _, d := range missing {
		vectors, err := encode(ctx, db, model, []string{d.Text})
		if err != nil || vectors == nil {
			return err
		}
		if err := postgres.Exec(ctx, db, `
			INSERT INTO description_meanings SELECT id, version, $3, $4 FROM interests WHERE id = $1 AND version = $2 FOR KEY SHARE
			ON CONFLICT (interest_id) DO UPDATE SET version = $2, model = $3, vector = $4`,
			d.InterestID, d.Version, model.Name(), []float32(vectors[0])); err != nil {
			return fmt.Errorf("store a description's meaning: %w", err)
		}
	}
	return nil
}

// DescriptionWaits reports whether a text model is in use and has yet to encode one of a profile's descriptions.
func DescriptionWaits(ctx context.Context, db postgres.DB, id profile.ID) (bool, error) {
	return postgres.Value[bool](ctx, db, `
		SELECT name <> '' AND EXISTS (SELECT FROM descriptions WHERE profile_id = $1 AND vector IS NULL) FROM text_model`, id)
}

// Description returns a description's vector, or nil if there is no model. That of a saved one is stored, and so encoded only once.
func (e *Encoder) Description(ctx context.Context, db postgres.DB, d profile.Interest) (Vector, error) {
	if d.ID == 0 {
		vectors, err := e.Texts(ctx, db, d.Value)
		if len(vectors) == 0 {
			return nil, err
		}
		return vectors[0], err
	}
	if err := e.Descriptions(ctx, db, d.ProfileID); err != nil {
		return nil, err
	}
	vector, err := postgres.Value[[]float32](ctx, db, `SELECT vector FROM descriptions WHERE interest_id = $1 AND version = $2`, d.ID, d.Version)
	if err != nil && !errors.Is(err, postgres.ErrNotFound) {
		return nil, fmt.Errorf("read a description's meaning: %w", err)
	}
	return vector, nil
}
