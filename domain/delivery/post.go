package delivery

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/task"
)

// A Post is what a channel is told at one turn. Others read it, so it has only what inbox.Publish lets through.
type Post struct {
	Service   Service
	ProfileID profile.ID
	Profile   string
	// SharedID is set if a lab has the profile.
	SharedID profile.SharedID
	// Papers are the best first. More counts those that are left to the app.
	Papers []inbox.PublishedAlert
	More   int
	At     time.Time
}

// A Part is one message of a post. Unlike a digest it is written once, so that every attempt sends the same under the same id.
type Part struct {
	Body string
	// Papers counts those that it shows, or says that it leaves out.
	Papers int
}

const (
	// PapersInChat are shown in one post to a chat, and the rest are counted.
	PapersInChat = 15
	// papersInJSON keeps a turn short. A program gets every paper, so the rest follow in another turn at once.
	papersInJSON = 300
	// immediateRecheck is how soon a channel that posts as papers arrive looks for them again.
	immediateRecheck = 2 * time.Minute
)

// isOwedPapers holds for the channels c that have something to post.
const isOwedPapers = `EXISTS (SELECT FROM unposted_reasons WHERE channel_id = c.id)`

// turnHasCome holds for the active channels c that are to be given a post. One that still has messages waiting gets none,
// so all that is found while its webhook is down comes together afterwards.
const turnHasCome = `c.next_turn_at <= now() AND NOT EXISTS (SELECT FROM chat_outbox WHERE channel_id = c.id)`

// EnqueueChannels starts one job for each channel whose turn has come, or that has a message due.
// If everything is set, schedules and retry times are ignored. A wait that a service has asked for is still kept, and a stopped channel stays so.
func EnqueueChannels(ctx context.Context, tx pgx.Tx, everything bool) error {
	if everything {
		if err := postgres.Exec(ctx, tx, `
			WITH turns AS (UPDATE channels SET next_turn_at = now() WHERE id IN (SELECT id FROM active_channels c WHERE `+isOwedPapers+`))
			UPDATE deliveries SET next_at = now() WHERE channel_id IS NOT NULL AND accepted_at IS NULL AND next_at > now()`); err != nil {
			return fmt.Errorf("make all channels due: %w", err)
		}
	}
	postTask := func(id int64) task.Task { return task.Post{ChannelID: id} }
	// A channel that posts as papers arrive and has none needs no job, so its turn is put off here.
	return task.RemindEach(ctx, tx, everything, postTask, `
		WITH due AS MATERIALIZED (SELECT id, cadence FROM active_channels c WHERE `+turnHasCome+`),
		idle AS (
			UPDATE channels SET next_turn_at = now() + $1 WHERE id IN (
				SELECT id FROM channels WHERE id IN (SELECT id FROM due c WHERE cadence = 'immediate' AND NOT `+isOwedPapers+`)
				FOR NO KEY UPDATE SKIP LOCKED)
			RETURNING id)
		SELECT id FROM due WHERE id NOT IN (TABLE idle) UNION SELECT channel_id FROM due_chat_messages`, immediateRecheck)
}

// OpenPost uses up a channel's turn, if it has come, and has write make the messages for what it is owed. It reports whether there are any.
func OpenPost(ctx context.Context, db postgres.DB, id ChannelID, write func(Post) ([]Part, error)) (opened bool, err error) {
	ownerIfDue := func(db postgres.DB) (account.UserID, error) {
		return postgres.Value[account.UserID](ctx, db, `SELECT user_id FROM active_channels c WHERE id = $1 AND `+turnHasCome, id)
	}
	user, err := ownerIfDue(db)
	if err == nil {
		err = withChannel(ctx, db, user, id, func(tx pgx.Tx, c Channel) error {
			// Another job may have taken the turn meanwhile.
			if _, err := ownerIfDue(tx); err != nil {
				return err
			}
			opened, err = takeChannelTurn(ctx, tx, user, c, write)
			return err
		})
	}
	if errors.Is(err, postgres.ErrNotFound) {
		return false, nil
	}
	return opened, err
}

func takeChannelTurn(ctx context.Context, tx pgx.Tx, user account.UserID, c Channel, write func(Post) ([]Part, error)) (opened bool, err error) {
	works, err := pinOwed(ctx, tx, user, c)
	if err != nil {
		return false, fmt.Errorf("find what channel %d is owed: %w", c.ID, err)
	}
	shown, leavesSome := works[:min(len(works), PapersInChat)], false
	if c.Service == SignedJSON {
		leavesSome = len(works) > papersInJSON
		works = works[:min(len(works), papersInJSON)]
		shown = works
	}
	if !leavesSome {
		if err := endTurn(ctx, tx, c, len(works)); err != nil {
			return false, err
		}
	}
	if len(works) == 0 {
		return false, nil
	}
	if err := postgres.Exec(ctx, tx, `
		INSERT INTO channel_works (channel_id, work_id, posted) SELECT $1, unnest($2::bigint[]), true`, c.ID, works); err != nil {
		return false, fmt.Errorf("note what channel %d has posted: %w", c.ID, err)
	}
	post, err := emptyPost(ctx, tx, user, c)
	if err != nil {
		return false, err
	}
	if post.Papers, err = inbox.PublishAlerts(ctx, tx, user, c.ProfileID, shown); err != nil {
		return false, err
	}
	post.More = len(works) - len(post.Papers)
	parts, err := write(post)
	if err != nil {
		return false, fmt.Errorf("write a post: %w", err)
	}
	for _, part := range parts {
		if err := addPart(ctx, tx, c, part, false); err != nil {
			return false, err
		}
	}
	return true, nil
}

// endTurn sets a channel's next turn. One that posts as papers arrive waits its hour only after it has posted some.
func endTurn(ctx context.Context, tx pgx.Tx, c Channel, posted int) error {
	next := c.Next(time.Now())
	if posted == 0 && c.Cadence == account.Immediate {
		next = time.Now().Add(immediateRecheck)
	}
	if err := postgres.Exec(ctx, tx, `UPDATE channels SET last_turn_at = clock_timestamp(), next_turn_at = $2 WHERE id = $1`, c.ID, next); err != nil {
		return fmt.Errorf("end the turn of channel %d: %w", c.ID, err)
	}
	return nil
}

// pinOwed pins the works that a channel is to post, and returns them, the best first.
func pinOwed(ctx context.Context, tx pgx.Tx, user account.UserID, c Channel) ([]library.WorkID, error) {
	works, err := postgres.Column[library.WorkID](ctx, tx, `SELECT DISTINCT work_id FROM unposted_reasons WHERE channel_id = $1`, c.ID)
	if err != nil || len(works) == 0 {
		return nil, err
	}
	if works, err = library.Pin(ctx, tx, works); err != nil {
		return nil, err
	}
	// They are read again, since one may just have merged with a work that was posted.
	works, err = postgres.Column[library.WorkID](ctx, tx, `
		SELECT work_id FROM unposted_reasons WHERE channel_id = $1 AND work_id = ANY ($2)
		GROUP BY work_id ORDER BY sum(strength) DESC, work_id`, c.ID, works)
	if err != nil {
		return nil, err
	}
	withheld, err := withheldWorks(ctx, tx, user, c)
	return slices.DeleteFunc(works, func(work library.WorkID) bool { return withheld[work] }), err
}

// withheldWorks returns the works that a channel has not posted and may not post, since they match only the user's own copies.
// Nothing is stored about them, so each is posted once its public records match too.
func withheldWorks(ctx context.Context, db postgres.DB, user account.UserID, c Channel) (map[library.WorkID]bool, error) {
	withOwnCopy, err := postgres.Column[library.WorkID](ctx, db, `
		SELECT DISTINCT work_id FROM unposted_reasons JOIN papers USING (work_id) WHERE channel_id = $1 AND owner_id = $2`, c.ID, user)
	if err != nil {
		return nil, fmt.Errorf("find the papers of which the user has a copy: %w", err)
	}
	published, err := inbox.PublishAlerts(ctx, db, user, c.ProfileID, withOwnCopy)
	if err != nil {
		return nil, err
	}
	withheld := map[library.WorkID]bool{}
	for _, work := range withOwnCopy {
		withheld[work] = true
	}
	for _, alert := range published {
		delete(withheld, alert.WorkID)
	}
	return withheld, nil
}

func emptyPost(ctx context.Context, db postgres.DB, user account.UserID, c Channel) (Post, error) {
	p, err := profile.Get(ctx, db, user, c.ProfileID)
	if err != nil {
		return Post{}, err
	}
	name, err := profile.SharedName(ctx, db, user, p.ID)
	return Post{Service: c.Service, ProfileID: p.ID, Profile: name, SharedID: p.SharedID, At: time.Now()}, err
}

func addPart(ctx context.Context, tx pgx.Tx, c Channel, part Part, isTest bool) error {
	if err := postgres.Exec(ctx, tx, `
		INSERT INTO deliveries (channel, channel_id, is_test, message_id, text, papers, recipient, subject, html, next_at)
		VALUES ($1, $2, $3, $4, $5, $6, '', '', '', now())`, c.Service, c.ID, isTest, "msg_"+rand.Text(), part.Body, part.Papers); err != nil {
		return fmt.Errorf("put a post in the outbox: %w", err)
	}
	return nil
}
