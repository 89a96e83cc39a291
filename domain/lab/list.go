package lab

import (
	"context"
	"crypto/rand"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/invalid"
	"citewatch/domain/postgres"
)

// ListID identifies a list.
type ListID int64

// A List is some papers that a lab keeps together, as one member sees it.
type List struct {
	ID     ListID
	LabID  ID
	Lab    string
	Name   string
	Papers int
	// Manages is set if the member may delete it.
	Manages bool
	// FeedToken is the secret in the address of the member's own feed of it, or empty if they have none.
	FeedToken string
}

// MaxLists is for one lab.
const MaxLists = 100

const selectLists = `
	SELECT t.id, t.lab_id, l.name AS lab, t.name, m.manager AS manages, coalesce(feed_token, '') AS feed_token,
	       (SELECT count(DISTINCT work_id) FROM listed_works WHERE list_id = t.id AND NOT removed) AS papers
	FROM lab_lists t JOIN labs l ON l.id = t.lab_id JOIN lab_roles m ON (m.lab_id, m.user_id) = (l.id, $1)
	LEFT JOIN list_feeds f ON (f.list_id, f.user_id) = (t.id, $1) WHERE `

// Lists returns the lists of one of a user's labs by name. If id is 0, it returns those of all their labs.
func Lists(ctx context.Context, db postgres.DB, user account.UserID, id ID) ([]List, error) {
	return postgres.All[List](ctx, db, selectLists+`$2::bigint IN (0, l.id) ORDER BY lower(l.name), l.id, lower(t.name)`, user, id)
}

// GetList returns a list of any of a user's labs.
func GetList(ctx context.Context, db postgres.DB, user account.UserID, id ListID) (List, error) {
	return postgres.One[List](ctx, db, selectLists+`t.id = $2`, user, id)
}

// withList is asMember for one of the lab's lists.
func withList(ctx context.Context, db postgres.DB, user account.UserID, id ListID, do func(pgx.Tx, List) error) error {
	list, err := GetList(ctx, db, user, id)
	if err != nil {
		return err
	}
	return asMember(ctx, db, user, list.LabID, func(tx pgx.Tx, _ Lab) error {
		list, err := GetList(ctx, tx, user, id)
		if err != nil {
			return err
		}
		return do(tx, list)
	})
}

// CreateList gives a lab an empty list.
func CreateList(ctx context.Context, db postgres.DB, user account.UserID, id ID, name string) (list ListID, err error) {
	err = asMember(ctx, db, user, id, func(tx pgx.Tx, l Lab) error {
		name, err := parseName(name, "list")
		if err != nil {
			return err
		}
		if l.Lists >= MaxLists {
			return invalid.Input("The lab has %d lists, which is the limit. Delete one first.", MaxLists)
		}
		list, err = postgres.Value[ListID](ctx, tx, `INSERT INTO lab_lists (lab_id, name) VALUES ($1, $2) RETURNING id`, id, name)
		return explainTaken(err, name)
	})
	return list, err
}

// RenameList changes a list's name.
func RenameList(ctx context.Context, db postgres.DB, user account.UserID, id ListID, name string) error {
	return withList(ctx, db, user, id, func(tx pgx.Tx, _ List) error {
		name, err := parseName(name, "list")
		if err != nil {
			return err
		}
		return explainTaken(postgres.Exec(ctx, tx, `UPDATE lab_lists SET name = $2 WHERE id = $1`, id, name), name)
	})
}

func explainTaken(err error, name string) error {
	if postgres.IsDuplicate(err) {
		return invalid.Input("The lab already has a list called “%s”.", name)
	}
	return err
}

// DeleteList removes a list and everyone's notes on it for good.
func DeleteList(ctx context.Context, db postgres.DB, user account.UserID, id ListID) error {
	return withList(ctx, db, user, id, func(tx pgx.Tx, list List) error {
		if !list.Manages {
			return ErrNotManager
		}
		return postgres.Exec(ctx, tx, `DELETE FROM lab_lists WHERE id = $1`, id)
	})
}

// SetListFeed gives a member a secret address for a list's feed, or takes theirs away.
func SetListFeed(ctx context.Context, db postgres.DB, user account.UserID, id ListID, on bool) error {
	return withList(ctx, db, user, id, func(tx pgx.Tx, list List) error {
		if !on {
			return postgres.Exec(ctx, tx, `DELETE FROM list_feeds WHERE list_id = $1 AND user_id = $2`, id, user)
		}
		return postgres.Exec(ctx, tx, `
			INSERT INTO list_feeds (list_id, lab_id, user_id, feed_token) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`, id, list.LabID, user, rand.Text())
	})
}

// ListByFeed returns the list whose feed has a token. A disabled user's feeds do not work.
func ListByFeed(ctx context.Context, db postgres.DB, token string) (List, error) {
	feed, err := postgres.One[struct {
		ListID ListID
		UserID account.UserID
	}](ctx, db, `SELECT list_id, user_id FROM list_feeds JOIN users u ON u.id = user_id WHERE feed_token = $1 AND NOT disabled`, token)
	if err != nil {
		return List{}, fmt.Errorf("find a list by its feed: %w", err)
	}
	return GetList(ctx, db, feed.UserID, feed.ListID)
}
