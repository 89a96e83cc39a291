package delivery

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/text"
)

// ChannelID identifies a channel.
type ChannelID int64

// A Channel is a webhook to which a profile's papers are posted. It belongs to the profile's user.
// Its address and its secret are left out: only the job that posts reads them.
type Channel struct {
	ID        ChannelID
	ProfileID profile.ID
	Service   Service
	Name      string
	account.Schedule
	NextTurnAt time.Time
}

const channelColumns = `c.id, c.profile_id, c.service, c.name, c.cadence, c.hour, c.weekday, c.time_zone, c.next_turn_at`

// ChannelSettings are the fields of a channel's form.
type ChannelSettings struct {
	// Name tells the channel from the profile's others. If it is empty, the service's name is used.
	Name    string
	Address string
	account.Schedule
}

// Limits for one profile.
const (
	MaxChannels          = 10
	MaxChannelNameLength = 60
)

// ErrAddressTaken refuses a second channel to one webhook, which would get every paper twice.
var ErrAddressTaken = invalid.Input("This profile already posts to that address.")

// GetChannel returns a channel of one of a user's profiles.
func GetChannel(ctx context.Context, db postgres.DB, user account.UserID, id ChannelID) (Channel, error) {
	return postgres.One[Channel](ctx, db, `
		SELECT `+channelColumns+` FROM channels c JOIN profiles p ON p.id = c.profile_id WHERE p.user_id = $1 AND c.id = $2`, user, id)
}

// withChannel runs do under the user's lock, which every change to their channels takes.
func withChannel(ctx context.Context, db postgres.DB, user account.UserID, id ChannelID, do func(pgx.Tx, Channel) error) error {
	return account.WithLock(ctx, db, user, func(tx pgx.Tx) error {
		c, err := GetChannel(ctx, tx, user, id)
		if err != nil {
			return err
		}
		return do(tx, c)
	})
}

// AddChannel has what a profile finds from now on posted to a webhook.
// For signed JSON it returns the secret, which cannot be had again.
func AddChannel(ctx context.Context, db postgres.DB, user account.UserID, to profile.ID, service Service,
	s ChannelSettings) (id ChannelID, secret string, err error) {
	if service == SignedJSON {
		secret = newSigningSecret()
	}
	err = account.WithLock(ctx, db, user, func(tx pgx.Tx) error {
		if _, err := profile.Get(ctx, tx, user, to); err != nil {
			return err
		}
		if !slices.Contains(Services, service) {
			return invalid.Input("Pick a service from the list.")
		}
		s, err := s.checked(ctx, tx, Channel{ProfileID: to, Service: service})
		if err != nil {
			return err
		}
		id, err = postgres.Value[ChannelID](ctx, tx, `
			INSERT INTO channels (profile_id, service, name, address_secret, signing_secret, cadence, hour, weekday, time_zone, next_turn_at)
			SELECT @profile, @service, @name, @address, @secret, @cadence, @hour, @weekday, @zone, @turn
			WHERE (SELECT count(*) FROM channels WHERE profile_id = @profile) < @limit RETURNING id`,
			pgx.StrictNamedArgs{"profile": to, "service": service, "name": s.Name, "address": s.Address, "secret": secret, "limit": MaxChannels,
				"cadence": s.Cadence, "hour": s.Hour, "weekday": int(s.Weekday), "zone": s.TimeZone, "turn": s.firstTurn()})
		if errors.Is(err, postgres.ErrNotFound) {
			return invalid.Input("A profile can post to %d channels. Remove one first.", MaxChannels)
		}
		if err != nil {
			return fmt.Errorf("add a channel: %w", err)
		}
		return passOverFound(ctx, tx, id, user, to)
	})
	if err != nil {
		return 0, "", err
	}
	return id, secret, nil
}

// passOverFound keeps a new channel from posting what its profile has found so far.
func passOverFound(ctx context.Context, tx pgx.Tx, id ChannelID, user account.UserID, of profile.ID) error {
	// A dropped reason may come back, and would then seem new.
	found, err := postgres.Column[library.WorkID](ctx, tx, `
		SELECT work_id FROM reasons WHERE user_id = $1 AND profile_id = $2
		UNION SELECT work_id FROM dropped_reasons WHERE user_id = $1 AND profile_id = $2`, user, of)
	if err != nil {
		return fmt.Errorf("list what the profile has found so far: %w", err)
	}
	return passOver(ctx, tx, id, found)
}

// firstTurn returns when a channel that is given this schedule now is to post.
func (s ChannelSettings) firstTurn() time.Time {
	if s.Cadence == account.Immediate {
		return time.Now()
	}
	return s.Next(time.Now())
}

// checked returns the settings as they are to be stored. A channel that is there already needs no address.
func (s ChannelSettings) checked(ctx context.Context, db postgres.DB, c Channel) (_ ChannelSettings, err error) {
	if s.Name = cmp.Or(text.Tidy(s.Name), c.Service.Label()); utf8.RuneCountInString(s.Name) > MaxChannelNameLength {
		return s, invalid.Input("A channel's name may have at most %d characters.", MaxChannelNameLength)
	}
	// The name is shown and exported, so an address that was pasted into the wrong field must not be kept.
	if strings.Contains(s.Name, "://") {
		return s, invalid.Input("The name is only for you to know the channel by. Put the webhook's address in its own field.")
	}
	keepsAddress := s.Address == "" && c.ID != 0
	if err := s.Check(); err != nil || keepsAddress {
		return s, err
	}
	if s.Address, err = c.Service.parseAddress(s.Address); err != nil {
		return s, err
	}
	taken, err := postgres.Value[bool](ctx, db, `
		SELECT EXISTS (SELECT FROM channels WHERE profile_id = $1 AND id <> $2 AND address_secret = $3)`, c.ProfileID, c.ID, s.Address)
	if taken {
		err = ErrAddressTaken
	}
	return s, err
}

// ChangeChannel stores a channel's settings. Without an address it keeps its own. With one, what is waiting goes there at once.
func ChangeChannel(ctx context.Context, db postgres.DB, user account.UserID, id ChannelID, s ChannelSettings) error {
	return withChannel(ctx, db, user, id, func(tx pgx.Tx, c Channel) error {
		s, err := s.checked(ctx, tx, c)
		if err != nil {
			return err
		}
		// Saving the same schedule must not put off a turn that has come.
		if s.Schedule != c.Schedule {
			c.NextTurnAt = s.firstTurn()
		}
		if err := postgres.Exec(ctx, tx, `
			UPDATE channels SET name = @name, address_secret = coalesce(nullif(@address, ''), address_secret),
				address_set_at = CASE @address WHEN '' THEN address_set_at ELSE now() END,
				cadence = @cadence, hour = @hour, weekday = @weekday, time_zone = @zone, next_turn_at = @turn WHERE id = @id`,
			pgx.StrictNamedArgs{"id": id, "name": s.Name, "address": s.Address,
				"cadence": s.Cadence, "hour": s.Hour, "weekday": int(s.Weekday), "zone": s.TimeZone, "turn": c.NextTurnAt}); err != nil {
			return fmt.Errorf("change a channel: %w", err)
		}
		if s.Address == "" {
			return nil
		}
		if err := postgres.Exec(ctx, tx, `
			WITH tests AS (DELETE FROM deliveries WHERE channel_id = $1 AND is_test)
			UPDATE deliveries SET attempts = 0, error = '', failing_since = NULL, busy_until = NULL WHERE channel_id = $1 AND NOT is_test`, id); err != nil {
			return fmt.Errorf("forget what the old address said: %w", err)
		}
		return tryAgain(ctx, tx, id)
	})
}

// RenewSigningSecret replaces the secret of a channel for signed JSON, and returns the new one.
func RenewSigningSecret(ctx context.Context, db postgres.DB, user account.UserID, id ChannelID) (string, error) {
	secret := newSigningSecret()
	if err := withChannel(ctx, db, user, id, func(tx pgx.Tx, _ Channel) error {
		return postgres.Change(ctx, tx, `UPDATE channels SET signing_secret = $2 WHERE id = $1 AND service = $3`, id, secret, SignedJSON)
	}); err != nil {
		return "", err
	}
	return secret, nil
}

// RemoveChannel deletes a channel with its address, and the messages that wait for it.
func RemoveChannel(ctx context.Context, db postgres.DB, user account.UserID, id ChannelID) error {
	return withChannel(ctx, db, user, id, func(tx pgx.Tx, _ Channel) error {
		return postgres.Exec(ctx, tx, `DELETE FROM channels WHERE id = $1`, id)
	})
}

// SigningSecretPrefix is followed by the key in base64, as the libraries for Standard Webhooks expect.
const SigningSecretPrefix = "whsec_"

func newSigningSecret() string {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // it never fails
	return SigningSecretPrefix + base64.StdEncoding.EncodeToString(key)
}
