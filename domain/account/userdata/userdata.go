// Package userdata gathers all that is one user's, to hand it over or to delete it.
package userdata

import (
	"context"
	"fmt"
	"io"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/delivery"
	"citewatch/domain/lab"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
)

// A Table is one kind of a user's rows.
type Table struct {
	Name string
	// Column is the one through which a row is the user's.
	Column string
}

// ownedValues selects the values of each such column that belong to the user $1.
var ownedValues = map[string]string{
	"id":          `$1`,
	"user_id":     `$1`,
	"owner_id":    `$1`,
	"profile_id":  `SELECT id FROM profiles WHERE user_id = $1`,
	"interest_id": `SELECT id FROM interests WHERE user_id = $1`,
	"upload_id":   `SELECT id FROM uploads WHERE user_id = $1`,
}

// Tables lists every table with rows that are a user's. It asks the catalogue, so that none is forgotten.
// Sessions and links are left out, as they hold only secrets. So are relays, which may name a paper that a lab is not told of.
func Tables(ctx context.Context, db postgres.DB) ([]Table, error) {
	return postgres.All[Table](ctx, db, `
		SELECT DISTINCT ON (table_name) table_name::text AS name, column_name::text AS column
		FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
		WHERE table_schema = current_schema() AND table_type = 'BASE TABLE' AND table_name NOT IN ('sessions', 'links', 'upload_files', 'relays')
		  AND (column_name IN ('user_id', 'owner_id', 'profile_id', 'interest_id', 'upload_id') OR table_name = 'users' AND column_name = 'id')
		ORDER BY table_name, column_name DESC`)
}

// secretColumns matches the names of the columns that hold a password, key or token, or its hash.
const secretColumns = `(^|_)(secret|token|token_hash|password_hash)$`

// Write writes a user's rows of the table as JSON Lines, without their secrets.
func (t Table) Write(ctx context.Context, db postgres.DB, user account.UserID, w io.Writer) error {
	var line string
	rows, _ := db.Query(ctx, fmt.Sprintf(`
		SELECT (to_jsonb(t) - ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = $2::text::regclass AND attname ~ $3))::text
		FROM %s t WHERE %s IN (%s)`, pgx.Identifier{t.Name}.Sanitize(), t.Column, ownedValues[t.Column]), user, t.Name, secretColumns)
	_, err := pgx.ForEachRow(rows, []any{&line}, func() error {
		_, err := fmt.Fprintln(w, line)
		return err
	})
	if err != nil {
		return fmt.Errorf("write out %s: %w", t.Name, err)
	}
	return nil
}

// Works returns every work that a user has marked, named in an interest, put on a list, or been shown.
func Works(ctx context.Context, db postgres.DB, user account.UserID) ([]library.WorkID, error) {
	return postgres.Column[library.WorkID](ctx, db, `
		SELECT work_id FROM marks WHERE user_id = $1 UNION SELECT work_id FROM reasons WHERE user_id = $1
		UNION SELECT work_id FROM listed_works WHERE user_id = $1
		UNION SELECT work_id FROM interests WHERE user_id = $1 AND work_id IS NOT NULL ORDER BY 1`, user)
}

// Delete removes an account with all that is its own. Its labs keep their profiles and lists. The last admin cannot go.
func Delete(ctx context.Context, db postgres.DB, user account.User) error {
	return postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		// The user's private works go too, and that is a change to which works there are.
		if err := library.LockIdentity(ctx, tx); err != nil {
			return err
		}
		if err := lab.LeaveAll(ctx, tx, user); err != nil {
			return err
		}
		// Disabling is what refuses the last admin.
		if err := account.ChangeAccess(ctx, tx, user.ID, account.Disable); err != nil {
			return err
		}
		if err := delivery.RemoveAllTo(ctx, tx, user.Email); err != nil {
			return err
		}
		return account.Delete(ctx, tx, user)
	})
}
