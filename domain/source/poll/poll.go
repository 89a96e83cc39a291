// Package poll keeps the state of the interests that need requests of their own: watched URLs, tracked works,
// authors and PubMed searches. Each has its own set of the works that it has seen, its sightings.
package poll

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/source"
	"citewatch/domain/task"
)

// A Poll is the state of one interest.
type Poll struct {
	InterestID profile.InterestID
	source.Health
	Answer
	PersonsWorks
}

// An Answer is what a successful poll leaves behind, besides its papers.
type Answer struct {
	// Note tells the user how the address or author was understood.
	Note string
	// ETag and LastModified name the version of a page that was read.
	ETag, LastModified string
	Namesakes          []Namesake
	Turnover
}

// A Namesake is one of the people that an author's name might mean.
type Namesake struct {
	ID          paper.ID `json:"id"`
	Name        string   `json:"name"`
	Institution string   `json:"institution"`
	Works       int      `json:"works"`
}

// PersonsWorks are the works of someone whose citations are followed, as OpenAlex last listed them.
type PersonsWorks struct {
	Works         []paper.ID
	WorksListedAt *time.Time
	// WorksCount is the number of works that the person's profile gave then.
	WorksCount int
}

const columns = `interest_id, note, etag, last_modified, namesakes, feed_items, turned_over_at,
	works, works_listed_at, works_count, ` + source.HealthColumns

// FindsNews reports whether what the poll finds now is news. Its first success is history.
func (p Poll) FindsNews() bool { return p.LastSuccessAt != nil }

// CameSinceAsked reports whether a paper is news although the first read of a list has found it. That is so if it was
// published after the interest was added, and either the first poll was delayed by failures or the list is new to an
// interest that has been polled before, as when a followed person gains a work.
func (p Poll) CameSinceAsked(i profile.Interest, published paper.Date) bool {
	heldUp := p.Failing() && published <= paper.DateOf(source.Today())
	return published > paper.DateOf(i.Since.UTC()) && (p.FindsNews() || heldUp)
}

// ByInterest returns the polls of those of the interests that have one.
func ByInterest(ctx context.Context, db postgres.DB, interests []profile.Interest) (map[profile.InterestID]Poll, error) {
	ids := make([]profile.InterestID, len(interests))
	for i, interest := range interests {
		ids[i] = interest.ID
	}
	polls, err := postgres.All[Poll](ctx, db, `SELECT `+columns+` FROM polls WHERE interest_id = ANY ($1)`, ids)
	byInterest := make(map[profile.InterestID]Poll, len(polls))
	for _, p := range polls {
		byInterest[p.InterestID] = p
	}
	return byInterest, err
}

// lease is how long a poll may take before another is started, in case its process died.
const lease = time.Hour

func pollTask(id int64) task.Task { return task.Poll{InterestID: id} }

// followsCitations reports whether an interest is polled in the batches that ask what cites some works. inBatches is the same in SQL.
func followsCitations(i profile.Interest) bool {
	return i.Kind == profile.Citation || i.Kind == profile.Citers && i.AuthorID() != ""
}

const inBatches = `(i.kind = 'citation' OR i.kind = 'citers' AND i.value ~ '^(orcid|openalex-author):')`

// Start begins the polls of those of some new interests that need one. Citations wait for the scheduler's next tick, to share requests.
func Start(ctx context.Context, tx pgx.Tx, interests []profile.Interest) error {
	var later, atOnce []profile.InterestID
	for _, i := range interests {
		if followsCitations(i) {
			later = append(later, i.ID)
		} else if i.Polled() {
			atOnce = append(atOnce, i.ID)
		}
	}
	if len(later)+len(atOnce) == 0 {
		return nil
	}
	return task.EnqueueEach(ctx, tx, pollTask, `
		WITH later AS (INSERT INTO polls (interest_id) SELECT unnest($1::bigint[]))
		INSERT INTO polls (interest_id, next_at) SELECT unnest($2::bigint[]), now() + $3
		ON CONFLICT (interest_id) DO UPDATE SET next_at = excluded.next_at RETURNING interest_id`, later, atOnce, lease)
}

// Reset deletes the state of an interest that has been edited, so that what its next poll finds is history.
//
// The new version takes over the sightings of the last version that was the same, or of the version before it if its
// kind keeps them. A search that still runs at PubMed keeps its state, or what PubMed has added since the last poll would be lost.
func Reset(ctx context.Context, tx pgx.Tx, i profile.Interest) error {
	return postgres.Exec(ctx, tx, `
		WITH links AS (DELETE FROM poll_links WHERE interest_id = @id), seen AS (
			UPDATE sightings SET version = @version WHERE interest_id = @id AND version = (
				SELECT max(version) FROM earlier_versions WHERE interest_id = @id AND (@keeps_finds OR coalesce(work_id = @work, value = @value))))
		DELETE FROM polls WHERE interest_id = @id AND NOT @goes_on`,
		pgx.StrictNamedArgs{
			"id": i.ID, "version": i.Version, "work": i.WorkID, "value": i.Value,
			"keeps_finds": i.Kind.KeepsSightings(), "goes_on": i.AtPubMed,
		})
}

// sameVersion gives the id of interest $1 if it is still at version $2, and keeps it from being edited until the
// transaction ends. What a poll found for an earlier version is thus never taken for the present one's.
const sameVersion = `(SELECT id FROM interests WHERE id = $1 AND version = $2 FOR SHARE)`

// Now polls one of a user's interests at once. For an author's name it looks for the people of that name.
func Now(ctx context.Context, db postgres.DB, user account.UserID, id profile.InterestID) error {
	return postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		batched, err := postgres.Value[bool](ctx, tx, `
			WITH asked AS (
				SELECT id, `+inBatches+` AS batched FROM active_interests i
				WHERE user_id = $1 AND id = $2 AND (kind IN ('url', 'author', 'citers') OR at_pubmed))
			INSERT INTO polls (interest_id, next_at) SELECT id, CASE WHEN batched THEN now() ELSE now() + $3 END FROM asked
			ON CONFLICT (interest_id) DO UPDATE SET next_at = excluded.next_at RETURNING (SELECT batched FROM asked)`, user, id, lease)
		if err != nil {
			return err
		}
		if batched {
			return task.Enqueue(ctx, tx, task.PollCitations{})
		}
		return task.Enqueue(ctx, tx, pollTask(int64(id)))
	})
}

// EnqueueDue starts the polls that are due, or all of them if everything is set.
func EnqueueDue(ctx context.Context, tx pgx.Tx, everything bool) error {
	if everything {
		if err := postgres.Exec(ctx, tx, `UPDATE polls SET next_at = now() WHERE namesakes IS NULL`); err != nil {
			return err
		}
	}
	if err := task.EnqueueEach(ctx, tx, pollTask, `
		UPDATE polls SET next_at = now() + $1 FROM active_interests i
		WHERE i.id = interest_id AND NOT `+inBatches+` AND next_at <= now() RETURNING interest_id`, lease); err != nil {
		return err
	}
	return task.RemindIf(ctx, tx, everything, task.PollCitations{}, dueCitations, 1)
}

const dueCitations = `
	SELECT interest_id FROM polls JOIN active_interests i ON i.id = interest_id
	WHERE ` + inBatches + ` AND next_at <= now() ORDER BY i.work_id LIMIT $1`

// DueCitations returns some of the interests in citations that are due, those of one work together.
func DueCitations(ctx context.Context, db postgres.DB, limit int) ([]profile.Interest, error) {
	ids, err := postgres.Column[profile.InterestID](ctx, db, dueCitations, limit)
	if err != nil {
		return nil, err
	}
	return profile.ByIDs(ctx, db, ids)
}

// Succeed records a poll that was read to its end. A label, if given, becomes the interest's.
func Succeed(ctx context.Context, db postgres.DB, i profile.Interest, a Answer, label string, next time.Time) error {
	if err := profile.SetLabel(ctx, db, i, label); err != nil {
		return err
	}
	return postgres.Exec(ctx, db, `
		UPDATE polls SET `+source.Succeeded+`,
			note = $3, etag = $4, last_modified = $5, namesakes = $6, next_at = $7, feed_items = $8, turned_over_at = $9
		WHERE interest_id = `+sameVersion,
		i.ID, i.Version, a.Note, a.ETag, a.LastModified, a.Namesakes, next, a.FeedItems, a.TurnedOverAt)
}

// SetWorks remembers a person's works, and the number of works that their profile gives.
func SetWorks(ctx context.Context, db postgres.DB, i profile.Interest, works []paper.ID, count int) error {
	return postgres.Exec(ctx, db, `
		UPDATE polls SET works = coalesce($3::text[], '{}'), works_listed_at = now(), works_count = $4 WHERE interest_id = `+sameVersion,
		i.ID, i.Version, works, count)
}

// Fail records a poll that could not be read.
func Fail(ctx context.Context, db postgres.DB, i profile.Interest, cause error, retry time.Time) error {
	return postgres.Exec(ctx, db, `UPDATE polls SET `+source.FailedAgain+`, error = $3, next_at = $4 WHERE interest_id = `+sameVersion,
		i.ID, i.Version, postgres.Storable(cause), retry)
}

// Services says which of the services some interest is polled at.
type Services struct{ OpenAlex, PubMed bool }

// ServicesInUse reports which services the active interests are polled at.
func ServicesInUse(ctx context.Context, db postgres.DB) (Services, error) {
	return postgres.One[Services](ctx, db, `
		SELECT count(*) FILTER (WHERE kind IN ('citation', 'author', 'citers')
		                        OR kind = 'url' AND value ~ '^https?://(www\.)?(orcid|openalex)\.org/') > 0 AS open_alex,
		       count(*) FILTER (WHERE at_pubmed OR kind = 'url' AND value ~ '^https?://pubmed\.') > 0 AS pub_med
		FROM polls JOIN active_interests ON id = interest_id`)
}
