package delivery

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// MoveChannels gives a profile's channels to another of the user's, into which it is merged. Call it before their reasons move.
// A channel keeps its waiting messages and what it has posted, and is not sent what only the other profile found before its last turn.
// Two channels to one chat become one.
func MoveChannels(ctx context.Context, tx pgx.Tx, from, to profile.ID) error {
	moved, err := postgres.Column[ChannelID](ctx, tx, `
		UPDATE channels SET profile_id = $2 WHERE profile_id = $1 AND $1 <> $2 RETURNING id`, from, to)
	if err != nil {
		return fmt.Errorf("move channels: %w", err)
	}
	return finishMove(ctx, tx, moved, from)
}

// LabChannels returns the names of the channels that a lab keeps if a shared profile's owner leaves. The view lab_channels says which they are.
func LabChannels(ctx context.Context, db postgres.DB, shared profile.ID) ([]string, error) {
	return postgres.Column[string](ctx, db, `SELECT name FROM lab_channels WHERE profile_id = $1 ORDER BY id`, shared)
}

// HandOverChannels moves the lab's channels to the profile that is about to take the shared one's place. The caller holds both users' locks.
func HandOverChannels(ctx context.Context, tx pgx.Tx, from, to profile.ID) error {
	moved, err := postgres.Column[ChannelID](ctx, tx, `
		UPDATE channels SET profile_id = $2 WHERE id IN (SELECT id FROM lab_channels WHERE profile_id = $1) RETURNING id`, from, to)
	if err != nil {
		return fmt.Errorf("hand over a lab's channels: %w", err)
	}
	return finishMove(ctx, tx, moved, from)
}

// finishMove keeps the channels that have just left a profile from posting anything twice, or their new profile's old papers.
func finishMove(ctx context.Context, tx pgx.Tx, moved []ChannelID, from profile.ID) error {
	for _, id := range moved {
		// Channels for signed JSON are never the same, since each has its own secret.
		same, err := postgres.Value[ChannelID](ctx, tx, `
			SELECT other.id FROM channels c JOIN channels other USING (profile_id, service, address_secret, signing_secret)
			WHERE c.id = $1 AND other.id <> $1 LIMIT 1`, id)
		switch {
		case errors.Is(err, postgres.ErrNotFound):
			err = passOverOld(ctx, tx, id, `NOT EXISTS (SELECT FROM reasons WHERE profile_id = $2 AND work_id = u.work_id)`, from)
		case err == nil:
			err = mergeChannels(ctx, tx, id, same, from)
		}
		if err != nil {
			return fmt.Errorf("move channel %d: %w", id, err)
		}
	}
	return nil
}

// mergeChannels folds a channel that has just left a profile into another that posts to the same chat.
func mergeChannels(ctx context.Context, tx pgx.Tx, id, into ChannelID, from profile.ID) error {
	posted, err := postgres.Column[library.WorkID](ctx, tx, `SELECT work_id FROM channel_works WHERE channel_id = $1 AND posted`, id)
	if err == nil {
		_, err = library.Pin(ctx, tx, posted)
	}
	if err != nil {
		return fmt.Errorf("read what it has posted: %w", err)
	}
	if err := passOnOwed(ctx, tx, id, into, from); err != nil {
		return fmt.Errorf("pass on what it is owed: %w", err)
	}
	// The merged channel's last turn is the earlier of the two, so that nothing which either was owed counts as old.
	for _, statement := range []string{
		`INSERT INTO channel_works SELECT $2, work_id, posted, noted_at FROM channel_works WHERE channel_id = $1 AND posted ON CONFLICT DO NOTHING`,
		`UPDATE deliveries SET channel_id = $2 WHERE channel_id = $1 AND accepted_at IS NULL AND NOT is_test`,
		`WITH merged AS (DELETE FROM channels WHERE id = $1 RETURNING last_turn_at)
		 UPDATE channels SET last_turn_at = least(last_turn_at, (TABLE merged)) WHERE id = $2`,
	} {
		if err := postgres.Exec(ctx, tx, statement, id, into); err != nil {
			return fmt.Errorf("merge it with another to the same chat: %w", err)
		}
	}
	return nil
}

// passOnOwed has the channel into post the works that the other is still owed by its former profile.
// If into is the younger of the two, it has passed those over.
func passOnOwed(ctx context.Context, tx pgx.Tx, id, into ChannelID, from profile.ID) error {
	owed, err := postgres.Column[library.WorkID](ctx, tx, `
		SELECT work_id FROM reasons WHERE profile_id = $2 EXCEPT SELECT work_id FROM channel_works WHERE channel_id = $1`, id, from)
	if err == nil {
		owed, err = library.Pin(ctx, tx, owed)
	}
	if err != nil {
		return err
	}
	return postgres.Exec(ctx, tx, `DELETE FROM channel_works WHERE channel_id = $1 AND work_id = ANY ($2) AND NOT posted`, into, owed)
}

// PassOverMoved keeps a profile's channels from posting, as if they were news, the old finds of interests that have just moved into it.
func PassOverMoved(ctx context.Context, tx pgx.Tx, into profile.ID, moved []library.WorkID) error {
	channels, err := postgres.Column[ChannelID](ctx, tx, `SELECT id FROM channels WHERE profile_id = $1`, into)
	if err != nil {
		return fmt.Errorf("list a profile's channels: %w", err)
	}
	for _, id := range channels {
		if err := passOverOld(ctx, tx, id, `u.work_id = ANY ($2)`, moved); err != nil {
			return err
		}
	}
	return nil
}

// passOverOld passes over the works u that meet a condition, and whose reasons are all older than the channel's last turn.
func passOverOld[T profile.ID | []library.WorkID](ctx context.Context, tx pgx.Tx, id ChannelID, condition string, argument T) error {
	old, err := postgres.Column[library.WorkID](ctx, tx, `
		SELECT work_id FROM unposted_reasons u WHERE channel_id = $1 AND `+condition+`
		GROUP BY work_id HAVING max(created_at) < (SELECT last_turn_at FROM channels WHERE id = $1)`, id, argument)
	if err != nil {
		return fmt.Errorf("find what is too old for channel %d: %w", id, err)
	}
	return passOver(ctx, tx, id, old)
}

// passOver keeps works from ever being posted to a channel. It pins them itself.
func passOver(ctx context.Context, tx pgx.Tx, id ChannelID, works []library.WorkID) error {
	if len(works) == 0 {
		return nil
	}
	works, err := library.Pin(ctx, tx, works)
	if err != nil {
		return err
	}
	if err := postgres.Exec(ctx, tx, `
		INSERT INTO channel_works (channel_id, work_id, posted)
		SELECT $1, id, false FROM works WHERE id = ANY ($2) ON CONFLICT DO NOTHING`, id, works); err != nil {
		return fmt.Errorf("pass over earlier papers: %w", err)
	}
	return nil
}
