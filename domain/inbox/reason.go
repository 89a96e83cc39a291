package inbox

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/relevance"
)

// A Reason is one answer to "why is this here?".
type Reason struct {
	profile.Explanation
	// Likeness is set for a suggestion.
	*Likeness
	// Profile is empty if the profile has since been deleted.
	Profile   string     `json:"profile,omitempty"`
	ProfileID profile.ID `json:"profile_id,omitempty"`
	Paused    bool       `json:"paused,omitempty"`
	// Shared is set if the profile is the user's and a lab has it, so that a liked paper may be another member's choice.
	Shared bool `json:"shared,omitempty"`
	// Relayed is set if it was a lab's profile that found the paper. It names no work that the profile's owner has not shared.
	Relayed bool `json:"relayed,omitempty"`

	// The rest is for the kind Colleague. Sender is an address, and is not stored. It is empty once the two share no lab.
	SenderID account.UserID `json:"sender_id,omitempty"`
	Sender   string         `json:"sender,omitempty"`
	Note     string         `json:"note,omitempty"`
}

func (r Reason) isHit() bool { return r.Kind != profile.Seed }

// A suggestion's strength is suggestionStrength and a share of its score. Most hits have 1, so only a high score outranks a hit.
const (
	suggestionStrength = 0.3
	// The default method's scores grow with a profile, so they count as multiples of its threshold.
	strengthPerThreshold = 0.3
	strengthPerTFIDF     = 2
)

// strength orders alerts. An alert has the sum over its reasons, so several outrank one.
func (r Reason) strength() float64 {
	switch {
	case r.Kind == Colleague:
		return colleagueStrength
	case r.isHit():
		return r.Strength()
	case r.Method == relevance.Default && r.Threshold > 0:
		return suggestionStrength + strengthPerThreshold*r.Score/r.Threshold
	}
	return suggestionStrength + strengthPerTFIDF*r.Score
}

// A Finding is a reason for one profile to list a work.
type Finding struct {
	ProfileID profile.ID
	// InterestID is 0 for a suggestion that is closest to a liked or saved paper.
	InterestID profile.InterestID
	WorkID     library.WorkID
	Reason     Reason
}

// A reasonKey tells a work's reasons apart: a profile suggests it once, and an interest hits it once.
type reasonKey struct {
	ProfileID  profile.ID
	InterestID profile.InterestID
}

func (f Finding) key() reasonKey {
	if f.Reason.isHit() {
		return reasonKey{f.ProfileID, f.InterestID}
	}
	return reasonKey{ProfileID: f.ProfileID}
}

// addReasons stores those of the findings that are new. Their alerts must exist, and each reason gets its alert's date.
func addReasons(ctx context.Context, tx pgx.Tx, user account.UserID, findings []Finding) error {
	type row struct {
		Finding
		Strength float64
	}
	rows := make([]row, len(findings))
	for i, f := range findings {
		rows[i] = row{f, f.Reason.strength()}
	}
	if err := postgres.Exec(ctx, tx, `
		INSERT INTO reasons (user_id, work_id, profile_id, interest_id, kind, strength, detail, created_at)
		SELECT a.user_id, a.work_id, nullif("ProfileID", 0), nullif("InterestID", 0), "Reason"->>'kind', "Strength", "Reason", a.created_at
		FROM json_to_recordset($2) f ("ProfileID" bigint, "InterestID" bigint, "WorkID" bigint, "Reason" json, "Strength" float8)
		JOIN alerts a ON a.user_id = $1 AND a.work_id = "WorkID"
		ON CONFLICT DO NOTHING`, user, rows); err != nil {
		return fmt.Errorf("add reasons: %w", err)
	}
	return nil
}

// reconcile brings some of a user's alerts in line with their reasons: it lists and unlists them, and releases those that should no longer be held.
func reconcile(ctx context.Context, tx pgx.Tx, user account.UserID, works []library.WorkID) error {
	return alertKeys{users: slices.Repeat([]account.UserID{user}, len(works)), works: works}.reconcile(ctx, tx)
}

func (k alertKeys) reconcile(ctx context.Context, tx pgx.Tx) error {
	if len(k.works) == 0 {
		return nil
	}
	if err := postgres.Exec(ctx, tx, `SELECT reconcile_alerts($1, $2)`, k.users, k.works); err != nil {
		return fmt.Errorf("bring alerts in line with their reasons: %w", err)
	}
	return nil
}
