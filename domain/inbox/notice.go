package inbox

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
)

// A Notice is a later fact about a work that the user already has.
type Notice struct {
	library.Paper
	Kind library.Fact
	// Detail is the title of the tracked work, for Cites.
	Detail    string
	CreatedAt time.Time
}

// Cites is the kind of notice for a sent work that turns out to cite a tracked one.
const Cites library.Fact = "cites"

type citesNotice struct {
	alertKey
	Title string
}

func addCitesNotices(ctx context.Context, tx pgx.Tx, notices []citesNotice) error {
	if len(notices) == 0 {
		return nil
	}
	if err := postgres.Exec(ctx, tx, `
		INSERT INTO notices (user_id, work_id, kind, detail)
		SELECT "UserID", "WorkID", $2, "Title" FROM json_to_recordset($1) n ("UserID" bigint, "WorkID" bigint, "Title" text)
		ON CONFLICT DO NOTHING`, notices, Cites); err != nil {
		return fmt.Errorf("make notices of citations: %w", err)
	}
	return nil
}

// factHolders selects the users who have each work of the changes $1, and which of its facts they know.
// known_facts is null for a user whose alert is still waiting: their digest will show the work as it then is.
const factHolders = `
	SELECT holder.*, c."WorkID" AS work_id, c."Facts" AS facts
	FROM json_to_recordset($1) c ("WorkID" bigint, "Facts" text[], "Earlier" text[]), LATERAL (
		-- Those who were sent it, or are about to be.
		SELECT user_id, known_facts FROM alerts WHERE work_id = c."WorkID" AND (known_facts IS NOT NULL OR state = 'pending')
		UNION ALL
		-- Those who were not, but have saved, read or liked it.
		SELECT user_id, coalesce(c."Earlier", c."Facts") FROM (
			SELECT user_id FROM marks WHERE work_id = c."WorkID" AND (saved OR read AND NOT imported) AND NOT dismissed
			UNION SELECT user_id FROM ratings JOIN profiles p ON p.id = profile_id WHERE work_id = c."WorkID" AND wanted) caring
		WHERE NOT EXISTS (SELECT FROM alerts a WHERE (a.user_id, a.work_id) = (caring.user_id, c."WorkID") AND known_facts IS NOT NULL)
		UNION ALL
		-- Those who have it as a seed, or track its citations.
		SELECT user_id, coalesce(known_facts, c."Earlier", c."Facts") FROM active_interests WHERE work_id = c."WorkID") holder`

// AddFactNotices makes notices of what has changed about the works that some users were sent, have read, saved or liked, have as seeds, or track.
// It takes each user's lock in turn, so that a digest which is being written either shows the fact or is followed by its notice.
func AddFactNotices(ctx context.Context, db postgres.DB, users []account.UserID, changes []library.FactChange) error {
	if len(changes) == 0 {
		return nil
	}
	concerned, err := postgres.All[struct {
		UserID account.UserID
		Works  []library.WorkID
	}](ctx, db, `
		SELECT user_id, array_agg(DISTINCT work_id) AS works FROM (`+factHolders+`) h
		WHERE user_id = ANY ($2) AND (known_facts IS NULL OR NOT facts <@ known_facts) GROUP BY user_id`, changes, users)
	if err != nil {
		return fmt.Errorf("find who has the changed works: %w", err)
	}
	for _, reader := range concerned {
		own := slices.DeleteFunc(slices.Clone(changes), func(c library.FactChange) bool { return !slices.Contains(reader.Works, c.WorkID) })
		err := account.WithLock(ctx, db, reader.UserID, func(tx pgx.Tx) error { return addFactNoticesFor(ctx, tx, reader.UserID, own) })
		if accountDeleted := errors.Is(err, postgres.ErrNotFound); err != nil && !accountDeleted {
			return fmt.Errorf("make notices: %w", err)
		}
	}
	return nil
}

func addFactNoticesFor(ctx context.Context, tx pgx.Tx, user account.UserID, changes []library.FactChange) error {
	works := make([]library.WorkID, len(changes))
	for i, c := range changes {
		works[i] = c.WorkID
	}
	// A work that has merged meanwhile has no holders left under this id. The event of its merge makes the notices instead.
	if _, err := library.Pin(ctx, tx, works); err != nil {
		return err
	}
	return postgres.Exec(ctx, tx, `
		INSERT INTO notices (user_id, work_id, kind) SELECT user_id, work_id, fact FROM (`+factHolders+`) h, unnest(facts) fact
		WHERE user_id = $2 AND fact <> $3 AND fact <> ALL (known_facts) ON CONFLICT DO NOTHING`, changes, user, library.Preprint)
}

// Notices returns a page of the notices of one of a user's digests or, for 0, of the last two weeks, and how many there are.
func Notices(ctx context.Context, db postgres.DB, user account.UserID, digest DigestID, page library.Page) ([]Notice, int, error) {
	const wanted = `FROM notices
		WHERE user_id = $1 AND CASE $2::bigint WHEN 0 THEN created_at > now() - interval '14 days' ELSE digest_id = $2 END`
	total, err := postgres.Value[int](ctx, db, `SELECT count(*) `+wanted, user, digest)
	if err != nil {
		return nil, 0, fmt.Errorf("count notices: %w", err)
	}
	if total == 0 {
		return nil, 0, nil
	}
	notices, err := postgres.All[Notice](ctx, db, `
		SELECT work_id, kind, detail, created_at `+wanted+`
		ORDER BY kind = 'retraction' DESC, id DESC LIMIT $3 OFFSET $4`, user, digest, page.Size, page.Offset)
	if err != nil {
		return nil, 0, fmt.Errorf("list notices: %w", err)
	}
	works := make([]library.WorkID, len(notices))
	for i, notice := range notices {
		works[i] = notice.WorkID
	}
	papers, err := library.Papers(ctx, db, user, works)
	for i := range notices {
		notices[i].Paper = papers[notices[i].WorkID]
	}
	return notices, total, err
}
