package edit

import (
	"context"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/relevance"
)

// FinishUpgrade rewrites the stored queries and ignored words of an earlier release. A migration cannot, since it takes
// the Go code that splits text into words. It must run before any other work.
func FinishUpgrade(ctx context.Context, db postgres.DB) error {
	return postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		if err := profile.RewriteOldQueries(ctx, tx); err != nil {
			return err
		}
		return relevance.RestemOldStrikes(ctx, tx)
	})
}
