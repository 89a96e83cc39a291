package account

import (
	"context"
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

func (s Schedule) check() error {
	if _, err := time.LoadLocation(s.TimeZone); err != nil || s.TimeZone == "" || s.TimeZone == "Local" {
		return invalid.Input("“%s” is not a time zone. Pick one such as Europe/Oslo.", s.TimeZone)
	}
	if !slices.Contains([]Cadence{Immediate, Daily, Weekly, Off}, s.Cadence) || s.Hour < 0 || s.Hour > 23 ||
		s.Weekday < time.Sunday || s.Weekday > time.Saturday {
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
	if err := s.check(); err != nil {
		return err
	}
	return postgres.Change(ctx, db, `
		UPDATE users SET cadence = $2, digest_hour = $3, digest_weekday = $4, time_zone = $5,
			next_digest_at = CASE WHEN $2 = 'immediate'
				THEN coalesce((SELECT max(created_at) + interval '1 hour' FROM digests WHERE user_id = $1), now())
				ELSE $6 END
		WHERE id = $1`, id, s.Cadence, s.Hour, int(s.Weekday), s.TimeZone, s.Next(time.Now()))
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
