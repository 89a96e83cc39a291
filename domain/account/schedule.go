package account

import (
	"context"
	"fmt"
	"slices"
	"time"
	_ "time/tzdata" // small servers often lack the zone files

	"citewatch/domain/invalid"
	"citewatch/domain/postgres"
)

// A Cadence says how often a user gets email.
type Cadence string

// The cadences. Immediate is at most one email an hour.
const (
	Immediate Cadence = "immediate"
	Daily     Cadence = "daily"
	Weekly    Cadence = "weekly"
	Off       Cadence = "off"
)

// A Schedule says when a user's digests go out.
type Schedule struct {
	Cadence  Cadence
	Hour     int
	Weekday  time.Weekday
	TimeZone string
}

func isTimeZone(name string) bool {
	_, err := time.LoadLocation(name)
	return err == nil && name != "" && name != "Local"
}

// Check returns an error, fit for a form, if the schedule cannot be kept.
func (s Schedule) Check() error {
	if !isTimeZone(s.TimeZone) {
		return invalid.Input("“%s” is not a time zone. Pick one such as Europe/Oslo.", s.TimeZone)
	}
	isCadence := slices.Contains([]Cadence{Immediate, Daily, Weekly, Off}, s.Cadence)
	isHour := 0 <= s.Hour && s.Hour <= 23
	isWeekday := time.Sunday <= s.Weekday && s.Weekday <= time.Saturday
	if !isCadence || !isHour || !isWeekday {
		return invalid.Input("Pick how often, the day and the hour from the lists.")
	}
	return nil
}

// Location returns the user's time zone.
func (s Schedule) Location() *time.Location {
	location, err := time.LoadLocation(s.TimeZone)
	if err != nil {
		return time.UTC
	}
	return location
}

// Next returns the earliest time for the digest that follows one at the given time. It
// picks one moment for each calendar day, so no day is skipped or doubled when clocks change.
func (s Schedule) Next(after time.Time) time.Time {
	if s.Cadence == Immediate {
		return after.Add(time.Hour)
	}
	location := s.Location()
	year, month, day := after.In(location).Date()
	for ; ; day++ {
		next := time.Date(year, month, day, s.Hour, 0, 0, 0, location)
		weekday := time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Weekday()
		if next.After(after) && (s.Cadence != Weekly || weekday == s.Weekday) {
			return next
		}
	}
}

// SetSchedule changes when a user's digests go out.
func SetSchedule(ctx context.Context, db postgres.DB, id UserID, s Schedule) error {
	if err := s.Check(); err != nil {
		return err
	}
	return postgres.Change(ctx, db, `
		UPDATE users SET cadence = $2, digest_hour = $3, digest_weekday = $4, time_zone = $5, time_zone_known = true,
			next_digest_at = CASE WHEN $2 = 'immediate'
				THEN coalesce((SELECT max(created_at) + interval '1 hour' FROM digests WHERE user_id = $1), now())
				ELSE $6 END
		WHERE id = $1`, id, s.Cadence, s.Hour, int(s.Weekday), s.TimeZone, s.Next(time.Now()))
}

// StopDigests turns a user's email off, and leaves the rest of their schedule as it is.
func StopDigests(ctx context.Context, db postgres.DB, id UserID) error {
	return postgres.Change(ctx, db, `UPDATE users SET cadence = $2 WHERE id = $1`, id, Off)
}

// GuessTimeZone gives a browser's zone to a user who has never had one. It ignores what is not a zone, and leaves a digest that is due as it is.
func GuessTimeZone(ctx context.Context, db postgres.DB, user User, zone string) error {
	if !isTimeZone(zone) {
		return nil
	}
	user.TimeZone = zone
	if err := postgres.Exec(ctx, db, `
		UPDATE users SET time_zone = $2, time_zone_known = true,
			next_digest_at = CASE WHEN cadence = 'immediate' OR next_digest_at <= now() THEN next_digest_at ELSE $3 END
		WHERE id = $1 AND NOT time_zone_known`, user.ID, zone, user.Next(time.Now())); err != nil {
		return fmt.Errorf("take the browser's time zone: %w", err)
	}
	return nil
}

// SetNextDigest sets a user's next turn.
func SetNextDigest(ctx context.Context, db postgres.DB, id UserID, at time.Time) error {
	return postgres.Exec(ctx, db, `UPDATE users SET next_digest_at = $2 WHERE id = $1`, id, at)
}

// ByUnsubscribeToken returns the user whose digests carry a token.
func ByUnsubscribeToken(ctx context.Context, db postgres.DB, token string) (User, error) {
	return postgres.One[User](ctx, db, `SELECT `+userColumns+` FROM users WHERE unsubscribe_token = $1`, token)
}

// TimeZones lists the zones to choose from.
func TimeZones(ctx context.Context, db postgres.DB) ([]string, error) {
	return postgres.Column[string](ctx, db, `
		SELECT name FROM pg_timezone_names
		WHERE name = 'UTC' OR name ~ '^(Africa|America|Antarctica|Asia|Atlantic|Australia|Europe|Indian|Pacific)/' ORDER BY name`)
}
