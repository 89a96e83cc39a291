package delivery

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// LabChangeKind says what has happened to a member of a lab.
type LabChangeKind string

// The kinds.
const (
	RemovedFromLab  LabChangeKind = "removed"
	BecameManager   LabChangeKind = "manager"
	ProfileUnshared LabChangeKind = "unshared"
	// ProfileHandedOver goes to the new owner. It does not name the former one, whose account may be deleted.
	ProfileHandedOver LabChangeKind = "handed over"
	InterestRemoved   LabChangeKind = "interest removed"
	InterestReworded  LabChangeKind = "interest reworded"
)

// A LabChange is something that another member has done, and that a user would otherwise not notice. It is stored as JSON.
type LabChange struct {
	Kind LabChangeKind `json:"kind"`
	Lab  string        `json:"lab"`
	// By is the address of the member who did it, for a change to an interest.
	By      string `json:"by,omitempty"`
	Profile string `json:"profile,omitempty"`
	// ProfileID is set if the user owns the profile, and Paused if it then emails them nothing.
	ProfileID  profile.ID         `json:"profile_id,omitempty"`
	Paused     bool               `json:"paused,omitempty"`
	Interest   string             `json:"interest,omitempty"`
	InterestID profile.InterestID `json:"interest_id,omitempty"`
}

// labChangeDelay gathers changes that follow each other into one message, and leaves time to undo one.
const labChangeDelay = 2 * time.Minute

// stillGathering holds for the messages of lab changes to the address $1 that nobody has tried to send.
const stillGathering = `recipient = $1 AND lab_changes IS NOT NULL AND sender = '' AND attempts = 0`

// AddLabChange has a user emailed about a change, whatever the schedule of their digests. The caller holds the user's lock.
// The scheduler starts the message's job once it is due.
func AddLabChange(ctx context.Context, tx pgx.Tx, to account.UserID, change LabChange) error {
	user, err := account.Get(ctx, tx, to)
	if reachable := user.Confirmed && !user.Disabled; err != nil || !reachable {
		return err
	}
	if err := postgres.Exec(ctx, tx, `
		WITH gathered AS (UPDATE deliveries SET lab_changes = lab_changes || $2::jsonb WHERE `+stillGathering+` RETURNING id)
		INSERT INTO deliveries (recipient, lab_changes, message_id, subject, text, html, next_at)
		SELECT $1, $2, $3, 'Changes in a lab', '', '', now() + $4 WHERE NOT EXISTS (TABLE gathered)`,
		user.Email, []LabChange{change}, rand.Text(), labChangeDelay); err != nil {
		return fmt.Errorf("put a lab's change in the outbox: %w", err)
	}
	return nil
}

// RetractRemoval takes back the InterestRemoved that is waiting for an address, if there is one.
func RetractRemoval(ctx context.Context, tx pgx.Tx, recipient string, interest profile.InterestID) error {
	if err := postgres.Exec(ctx, tx, `
		UPDATE deliveries SET lab_changes = (
			SELECT coalesce(jsonb_agg(change ORDER BY place), '[]') FROM jsonb_array_elements(lab_changes) WITH ORDINALITY c (change, place)
			WHERE NOT (change->>'kind' = $2 AND (change->'interest_id')::bigint = $3))
		WHERE `+stillGathering, recipient, InterestRemoved, interest); err != nil {
		return fmt.Errorf("take a lab's change out of the outbox: %w", err)
	}
	return postgres.Exec(ctx, tx, `DELETE FROM deliveries WHERE `+stillGathering+` AND lab_changes = '[]'`, recipient)
}
