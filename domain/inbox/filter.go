package inbox

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/query"
	"citewatch/domain/search"
)

// isHeld holds for the alerts a whose status is Held. Unlike the view's status, it can be told from an index.
const isHeld = `(a.state = 'held' AND a.digest_id IS NULL)`

// ownReasons are the reasons r that count for alert a under a Filter.
const ownReasons = `reasons r WHERE (r.user_id, r.work_id) = (@user, a.work_id) AND (@profile::bigint = 0 OR r.profile_id = @profile)`

// fromClause returns the table and the WHERE clause for the alerts a that the filter picks, and their arguments.
// It has only the conditions that are asked for, so that each list can use its own index.
func (f Filter) fromClause(user account.User) (string, pgx.NamedArgs) {
	table := `alerts`
	if f.Unread {
		table = `unread_alerts`
	}
	from := table + ` a WHERE a.user_id = @user AND a.listed`
	onlyHeld, allButHeld := slices.Equal(f.Statuses, []Status{Held}), slices.Equal(f.Statuses, Shown)
	for _, part := range []struct {
		asked bool
		sql   string
	}{
		{onlyHeld, isHeld},
		{allButHeld, `NOT ` + isHeld},
		{f.Statuses != nil && !onlyHeld && !allButHeld,
			`a.work_id IN (SELECT work_id FROM listed_alerts WHERE user_id = @user AND status = ANY (@statuses))`},
		{f.Profile != 0, `EXISTS (SELECT FROM ` + ownReasons + `)`},
		{f.Kinds != nil, `EXISTS (SELECT FROM ` + ownReasons + ` AND r.kind = ANY (@kinds))`},
		{f.Through != nil, `a.created_at <= @through`},
		{f.Digest != 0, `a.digest_id = @digest`},
		{f.Work != 0, `a.work_id = @work`},
		{f.Undismissed, `NOT EXISTS (SELECT FROM marks m WHERE (m.user_id, m.work_id) = (@user, a.work_id) AND dismissed OFFSET 0)`},
		{f.From != nil || f.Before != nil, `tstzrange(@from, @before) @> (SELECT min(r.created_at) FROM ` + ownReasons + `)`},
	} {
		if part.asked {
			from += ` AND ` + part.sql
		}
	}
	return from, pgx.NamedArgs{
		"user": user.ID, "zone": user.TimeZone, "statuses": f.Statuses, "profile": f.Profile, "digest": f.Digest,
		"work": f.Work, "kinds": f.Kinds, "through": f.Through, "from": f.From, "before": f.Before,
	}
}

// Works returns the works of a page of a user's alerts: the latest day first, and the best first within a day or a digest.
// It also counts them, as far as the page's Reach. A page of size 0 is the whole list.
func Works(ctx context.Context, db postgres.DB, user account.User, f Filter, page library.Page) ([]library.WorkID, int, error) {
	if f.sortsByDay() && page.Size > 0 && f.Matching == nil {
		return f.pageByDays(ctx, db, user, page)
	}
	from, arguments := f.fromClause(user)
	works, err := postgres.Column[library.WorkID](ctx, db, `SELECT a.work_id FROM `+from+` ORDER BY `+f.order(), arguments)
	if err != nil {
		return nil, 0, fmt.Errorf("list alerts: %w", err)
	}
	if f.Matching != nil {
		if works, err = search.Among(ctx, db, user.ID, f.Matching, works); err != nil {
			return nil, 0, fmt.Errorf("search among alerts: %w", err)
		}
	}
	return library.Cut(works, page), len(works), nil
}

func (f Filter) sortsByDay() bool { return f.Digest == 0 && !f.BestFirst }

func (f Filter) order() string {
	const strongestFirst = `(SELECT sum(strength) FROM ` + ownReasons + `) DESC, a.work_id`
	if f.sortsByDay() {
		return `(a.created_at AT TIME ZONE @zone)::date DESC, ` + strongestFirst
	}
	return strongestFirst
}

// pageByDays is Works for a long list. It finds from the index by time which days the page touches, and sorts only those.
func (f Filter) pageByDays(ctx context.Context, db postgres.DB, user account.User, page library.Page) ([]library.WorkID, int, error) {
	from, arguments := f.fromClause(user)
	arguments["offset"], arguments["size"], arguments["reach"] = page.Offset, page.Size, page.Reach()
	days, err := postgres.One[struct {
		// Later counts the alerts of the days after those of the page.
		Total, Later int
		Since, Until *time.Time
	}](ctx, db, `
		WITH latest AS (
			SELECT a.created_at, (a.created_at AT TIME ZONE @zone)::date AS day FROM `+from+` ORDER BY a.created_at DESC LIMIT @reach
		), touched AS (
			SELECT min(day) AS first, max(day) AS last FROM (SELECT day FROM latest ORDER BY created_at DESC OFFSET @offset LIMIT @size) page)
		SELECT count(*) AS total, count(*) FILTER (WHERE day > last) AS later,
		       min(first)::timestamp AT TIME ZONE @zone - interval '1 hour' AS since, max(created_at) FILTER (WHERE day <= last) AS until
		FROM latest, touched`, arguments)
	if err != nil {
		return nil, 0, fmt.Errorf("find the days of a page of alerts: %w", err)
	}
	if days.Since == nil {
		return nil, days.Total, nil
	}
	// since is an hour early, for the days whose midnight comes twice. What that adds sorts after the page.
	arguments["since"], arguments["until"], arguments["offset"] = days.Since, days.Until, page.Offset-days.Later
	works, err := postgres.Column[library.WorkID](ctx, db, `
		SELECT a.work_id FROM `+from+` AND a.created_at BETWEEN @since AND @until ORDER BY `+f.order()+` OFFSET @offset LIMIT @size`, arguments)
	if err != nil {
		return nil, 0, fmt.Errorf("list alerts: %w", err)
	}
	return works, days.Total, nil
}

// A Filter picks some of a user's alerts. The zero Filter picks all.
type Filter struct {
	// Statuses may include the empty one.
	Statuses []Status
	Profile  profile.ID
	Digest   DigestID
	Work     library.WorkID
	// Undismissed leaves out what the user has dismissed, and Unread all that they have or have dealt with.
	Undismissed, Unread bool
	// Kinds, if set, keeps the alerts with a reason of one of them.
	Kinds []profile.Kind
	// Matching, if set, keeps the papers that match it.
	Matching query.Query
	// Through, if set, leaves out the alerts that came, or came again, after that moment.
	Through *time.Time
	// BestFirst orders the whole list by strength, in place of each day by itself.
	BestFirst bool
	// From and Before, if set, bound when the alerts were found.
	From, Before *time.Time
}

// Shown are the statuses of everything that is not held back.
var Shown = []Status{Pending, Sent, ""}
