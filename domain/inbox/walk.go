package inbox

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
)

// A Position is an alert's place among its user's alerts, in the order in which they came. Reading or marking it does not move it.
//
// The time at which an alert was found cannot serve for that: transactions do not commit in the order of their clocks,
// and an alert that is released, restored or split off gets a new time or keeps an old one. So the request that reaches the
// end of the list gives positions to the alerts that have none, under a lock for that user. An alert that commits later
// therefore comes after all that a client has seen, and the matcher does no extra work for it.
type Position int64

// A Walk asks for the next few of a user's alerts.
type Walk struct {
	// Filter's Matching and BestFirst are ignored.
	Filter Filter
	// From is the position of the last alert that has been seen, or 0 at the start.
	From        Position
	NewestFirst bool
	Limit       int
}

// A WalkPage is the alerts that one Walk returns.
type WalkPage struct {
	Alerts []Alert
	// First and Last are the positions of its first and last alerts. Without any, both are where the walk started.
	First, Last Position
	More        bool
}

type positioned struct {
	Position Position
	WorkID   library.WorkID
}

// Next returns the alerts that follow the walk's position.
func (w Walk) Next(ctx context.Context, db postgres.DB, user account.User) (WalkPage, error) {
	// An alert that merges or goes between the two reads may be back under another id, so the page is read again.
	const attempts = 3
	for attempt := 1; ; attempt++ {
		found, err := postgres.Transact(ctx, db, func(tx pgx.Tx) ([]positioned, error) { return w.find(ctx, tx, user) })
		if err != nil {
			return WalkPage{}, fmt.Errorf("walk through alerts: %w", err)
		}
		page := WalkPage{First: w.From, Last: w.From, More: len(found) > w.Limit}
		found = found[:min(len(found), w.Limit)]
		if len(found) > 0 {
			page.First, page.Last = found[0].Position, found[len(found)-1].Position
		}
		works := make([]library.WorkID, len(found))
		for i, f := range found {
			works[i] = f.WorkID
		}
		if page.Alerts, err = Alerts(ctx, db, user.ID, works); err != nil {
			return WalkPage{}, err
		}
		if len(page.Alerts) == len(works) || attempt == attempts {
			return page, nil
		}
	}
}

// find returns the next alerts, and one beyond the limit if there is one. Giving out positions
// reads all of a user's alerts, so it is done only when the walk touches the newest end of the list.
func (w Walk) find(ctx context.Context, tx pgx.Tx, user account.User) ([]positioned, error) {
	if err := postgres.Lock(ctx, tx, fmt.Sprint("the positions of user ", user.ID)); err != nil {
		return nil, err
	}
	if w.From != 0 {
		found, err := w.read(ctx, tx, user)
		reachedNewest := !w.NewestFirst && len(found) <= w.Limit
		if err != nil || !reachedNewest {
			return found, err
		}
	}
	if err := postgres.Exec(ctx, tx, `
		INSERT INTO alert_positions (user_id, work_id)
		SELECT user_id, work_id FROM alerts a WHERE user_id = $1 AND listed
		AND NOT EXISTS (SELECT FROM alert_positions p WHERE (p.user_id, p.work_id) = ($1, a.work_id))
		AND NOT EXISTS (SELECT FROM work_redirects r JOIN alert_positions p ON (p.user_id, p.work_id) = ($1, r.old_id) WHERE r.work_id = a.work_id)
		ORDER BY created_at, work_id ON CONFLICT DO NOTHING`, user.ID); err != nil {
		return nil, err
	}
	return w.read(ctx, tx, user)
}

// positions selects a user's positions, each with the present id of its work.
// That id is looked up row by row, since a join would read all positions before it returned the first.
const positions = `SELECT position, coalesce((SELECT work_id FROM work_redirects WHERE old_id = given.work_id), given.work_id) AS work_id
	FROM alert_positions given WHERE user_id = @user`

// firstOfItsWork holds for a position p unless its work has merged with one that has an earlier position.
const firstOfItsWork = `NOT EXISTS (
	SELECT FROM alert_positions earlier WHERE earlier.user_id = @user AND earlier.position < p.position
	AND earlier.work_id = ANY (ARRAY (SELECT old_id FROM work_redirects WHERE work_id = p.work_id) || p.work_id) OFFSET 0)`

// read returns the alerts that have a position beyond the walk's. It also deletes the positions that it steps over because their
// alert is no longer listed. If an undo brings such an alert back it gets a new position, so the client still sees it.
func (w Walk) read(ctx context.Context, tx pgx.Tx, user account.User) ([]positioned, error) {
	from, arguments := w.Filter.fromClause(user)
	arguments["position"], arguments["limit"] = w.From, w.Limit+1
	ahead, order, steppedOver := `position > @position`, `position`, `@position + 1 AND (SELECT max(position) FROM found)`
	if w.NewestFirst {
		ahead, order = `(@position::bigint = 0 OR position < @position)`, `position DESC`
		steppedOver = `(SELECT CASE count(*) WHEN @limit THEN min(position) ELSE 0 END FROM found)
			AND coalesce(nullif(@position, 0) - 1, (SELECT max(position) FROM found))`
	}
	return postgres.All[positioned](ctx, tx, `
		WITH found AS (
			SELECT position, work_id FROM (`+positions+` AND `+ahead+` ORDER BY `+order+` OFFSET 0) p
			WHERE EXISTS (SELECT FROM `+from+` AND a.work_id = p.work_id OFFSET 0) AND `+firstOfItsWork+`
			ORDER BY `+order+` LIMIT @limit
		), freed AS (
			DELETE FROM alert_positions WHERE user_id = @user AND position = ANY (ARRAY (
				SELECT position FROM (`+positions+` AND position BETWEEN `+steppedOver+` OFFSET 0) p
				WHERE NOT (EXISTS (SELECT FROM alerts WHERE (user_id, work_id) = (@user, p.work_id) AND listed OFFSET 0) AND `+firstOfItsWork+`)))
		)
		SELECT position, work_id FROM found ORDER BY `+order, arguments)
}
