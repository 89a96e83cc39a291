// Package userdata gathers all that is one user's, to hand it over or to delete it.
package userdata

import (
	"context"
	"fmt"
	"io"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
)

// A Table is one kind of a user's rows.
type Table struct {
	Name string
	// Column is the one through which a row is the user's.
	Column string
}

// mine selects the values of each such column that belong to the user $1.
var mine = map[string]string{
	"id":          `$1`,
	"user_id":     `$1`,
	"owner_id":    `$1`,
	"profile_id":  `SELECT id FROM profiles WHERE user_id = $1`,
	"interest_id": `SELECT id FROM interests WHERE user_id = $1`,
	"upload_id":   `SELECT id FROM uploads WHERE user_id = $1`,
}

// Tables lists every table with rows that are a user's. It asks the catalogue, so that none is forgotten.
// Sessions and links are left out, as they hold only secrets.
func Tables(ctx context.Context, db postgres.DB) ([]Table, error) {
	return postgres.All[Table](ctx, db, `
		SELECT DISTINCT ON (table_name) table_name::text AS name, column_name::text AS column
		FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
		WHERE table_schema = current_schema() AND table_type = 'BASE TABLE' AND table_name NOT IN ('sessions', 'links', 'upload_files')
		  AND (column_name IN ('user_id', 'owner_id', 'profile_id', 'interest_id', 'upload_id') OR table_name = 'users' AND column_name = 'id')
		ORDER BY table_name, column_name DESC`)
}

// Write writes a user's rows of the table as JSON Lines.
func (t Table) Write(ctx context.Context, db postgres.DB, user account.UserID, w io.Writer) error {
	var line string
	rows, _ := db.Query(ctx, fmt.Sprintf(`SELECT (to_jsonb(t) - 'password_hash')::text FROM %s t WHERE %s IN (%s)`,
		pgx.Identifier{t.Name}.Sanitize(), t.Column, mine[t.Column]), user)
	_, err := pgx.ForEachRow(rows, []any{&line}, func() error {
		_, err := fmt.Fprintln(w, line)
		return err
	})
	return err
}

// Works returns every work that a user has marked, named in an interest, or been shown.
func Works(ctx context.Context, db postgres.DB, user account.UserID) ([]library.WorkID, error) {
	return postgres.Column[library.WorkID](ctx, db, `
		SELECT work_id FROM marks WHERE user_id = $1 UNION SELECT work_id FROM reasons WHERE user_id = $1
		UNION SELECT work_id FROM interests WHERE user_id = $1 AND work_id IS NOT NULL ORDER BY 1`, user)
}

// Delete removes an account with all that is its own. The last admin cannot go.
func Delete(ctx context.Context, db postgres.DB, user account.User) error {
	return pgx.BeginFunc(ctx, db, func(tx pgx.Tx) error {
		if err := library.Lock(ctx, tx); err != nil {
			return err
		}
		if err := account.SetAccess(ctx, tx, user.ID, account.Access{Disabled: true}); err != nil {
			return err
		}
		tables, err := Tables(ctx, tx)
		if err != nil {
			return err
		}
		// What points at the user's private works must go before they do, and a cascade keeps no such order.
		for _, t := range tables {
			if t.Column == "user_id" {
				if err := postgres.Exec(ctx, tx, `DELETE FROM `+pgx.Identifier{t.Name}.Sanitize()+` WHERE user_id = $1`, user.ID); err != nil {
					return fmt.Errorf("delete from %s: %w", t.Name, err)
				}
			}
		}
		return postgres.Change(ctx, tx, `
			WITH mail AS (DELETE FROM outbox WHERE recipient = $2), links AS (DELETE FROM links WHERE email = $2)
			DELETE FROM users WHERE id = $1`, user.ID, user.Email)
	})
}
