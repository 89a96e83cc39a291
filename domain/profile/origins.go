package profile

import (
	"context"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
)

// OriginsRead is how many of a profile's latest seeds, and how many of its tracked works, Origins reads.
const OriginsRead = 1000

// Origins returns a public record for each of a profile's latest OriginsRead seeds and tracked works, from which sources can be proposed.
// It prefers a record that has categories, and then one that has an ISSN.
func Origins(ctx context.Context, db postgres.DB, user account.UserID, profile ID) ([]paper.Record, error) {
	return postgres.Column[paper.Record](ctx, db, `
		SELECT DISTINCT ON (work_id) head FROM records WHERE owner_id IS NULL AND work_id = ANY (ARRAY (
			SELECT work_id FROM unnest($3::text[]) k (kind), LATERAL (
				SELECT work_id FROM active_interests WHERE (user_id, profile_id, kind) = ($1, $2, k.kind) ORDER BY id DESC LIMIT $4) latest))
		ORDER BY work_id, head->'categories' IS NULL, head->'issns' IS NULL`, user, profile, kindsAboutWorks(true), OriginsRead)
}
