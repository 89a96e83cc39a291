package relevance

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/invalid"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// A Method is a way of choosing suggestions.
type Method string

// The methods. Classic is CiteSeer's, and heeds neither ratings nor the amount.
const (
	Default Method = "default"
	Classic Method = "classic"
)

// An Appetite says which way a profile errs.
type Appetite string

// The appetites.
const (
	Broad    Appetite = "broad" // miss little
	Balanced Appetite = "balanced"
	OnlyBest Appetite = "best"
)

// Settings say how a profile's suggestions are chosen.
type Settings struct {
	Method Method
	// Amount is how many are wanted in an average week.
	Amount   float64
	Appetite Appetite
}

// MaxAmount limits Settings.Amount.
const MaxAmount = 500

// SettingsOf returns the settings of one of a user's profiles.
func SettingsOf(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID) (Settings, error) {
	return postgres.One[Settings](ctx, db, `SELECT method, amount, appetite FROM profiles WHERE user_id = $1 AND id = $2`, user, id)
}

// Configure changes the settings of one of a user's profiles. They hold from the next news on.
func Configure(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID, s Settings) error {
	if _, known := appetiteLimits[s.Appetite]; !known || s.Method != Default && s.Method != Classic {
		return invalid.Input("Choose a method and a preference from the lists.")
	}
	if err := checkAmount(s.Amount); err != nil {
		return err
	}
	return postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		if err := profile.SetSuggestions(ctx, tx, user, id, string(s.Method), string(s.Appetite), s.Amount); err != nil {
			return err
		}
		return KeepAmount(ctx, tx, user, id)
	})
}

func checkAmount(amount float64) error {
	if amount > 0 && amount <= MaxAmount {
		return nil
	}
	return invalid.Input("Ask for between 1 and %d suggestions a week.", MaxAmount)
}

// ShareAmount divides a week's suggestions evenly among some of a user's profiles. The first get what is left over, and each at least one.
func ShareAmount(ctx context.Context, db postgres.DB, user account.UserID, profiles []profile.ID, amount int) error {
	if err := checkAmount(float64(amount)); err != nil {
		return err
	}
	for place, id := range profiles {
		share := (amount + len(profiles) - 1 - place) / len(profiles)
		if err := profile.SetAmount(ctx, db, user, id, max(share, 1)); err != nil && !errors.Is(err, postgres.ErrNotFound) {
			return err
		}
	}
	return nil
}

// AllSettings returns the settings of each of a user's profiles.
func AllSettings(ctx context.Context, db postgres.DB, user account.UserID) (map[profile.ID]Settings, error) {
	return postgres.Value[map[profile.ID]Settings](ctx, db, `
		SELECT coalesce(json_object_agg(id, json_build_object('Method', method, 'Amount', amount, 'Appetite', appetite)), '{}')
		FROM profiles WHERE user_id = $1`, user)
}
