package poll

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// Copy has the polls of copied interests go on from where those of the originals have come.
func Copy(ctx context.Context, tx pgx.Tx, copies []profile.Copy) error {
	if err := postgres.Exec(ctx, tx, `
		WITH copies AS (SELECT "Original" AS interest_id, "Copied" AS copied FROM json_to_recordset($1) c ("Original" bigint, "Copied" bigint)),
		links AS (
			INSERT INTO poll_links (interest_id, key, url, title, pdf, news, settled, failures, error)
			SELECT copied, key, url, title, pdf, news, settled, failures, error FROM poll_links JOIN copies USING (interest_id) ORDER BY id),
		seen AS (
			INSERT INTO sightings (interest_id, work_id, news, seen_at)
			SELECT copied, w.id, news, seen_at FROM sightings s JOIN copies USING (interest_id)
			JOIN interests i ON (i.id, i.version) = (s.interest_id, s.version) JOIN works w ON w.id = s.work_id
			WHERE w.owner_id IS NULL FOR KEY SHARE OF w)
		INSERT INTO polls SELECT copy.* FROM polls p JOIN copies USING (interest_id),
			jsonb_populate_record(p, jsonb_build_object('interest_id', copied, 'etag', '', 'last_modified', '')) copy`,
		append([]profile.Copy{}, copies...)); err != nil {
		return fmt.Errorf("copy what polls have seen: %w", err)
	}
	return markSeenItems(ctx, tx, copies)
}

// itemMarker starts the marker of a feed's item that the original of an interest has seen.
const itemMarker = "item:"

// markSeenItems notes the feed items that the originals have seen. Their works are private to the original's owner,
// so their sightings cannot be copied. News that has not been matched yet gets no marker, and so is found again.
func markSeenItems(ctx context.Context, tx pgx.Tx, copies []profile.Copy) error {
	if err := postgres.Exec(ctx, tx, `
		INSERT INTO poll_links (interest_id, key, url, title, pdf, news, settled)
		SELECT "Copied", $3 || substr(r.key, length(prefix) + 1), '', '', false, false, true
		FROM json_to_recordset($1) c ("Original" bigint, "Copied" bigint) CROSS JOIN LATERAL concat("Original", ' ') prefix
		JOIN interests i ON i.id = "Original" JOIN sightings s ON (s.interest_id, s.version) = (i.id, i.version)
		JOIN works w ON (w.id, w.owner_id) = (s.work_id, i.user_id)
		JOIN records r ON (r.work_id, r.origin) = (w.id, $2) AND starts_with(r.key, prefix)
		WHERE NOT s.news OR EXISTS (SELECT FROM alerts WHERE (user_id, work_id) = (i.user_id, w.id))
		ON CONFLICT DO NOTHING`, append([]profile.Copy{}, copies...), PageOrigin, itemMarker); err != nil {
		return fmt.Errorf("note the items that a feed has shown: %w", err)
	}
	return nil
}

// SeenBeforeCopy returns the guids of the feed items that a copied interest takes for history, since its original has seen them.
func SeenBeforeCopy(ctx context.Context, db postgres.DB, id profile.InterestID) (map[string]bool, error) {
	guids, err := postgres.Column[string](ctx, db, `
		SELECT substr(key, length($2::text) + 1) FROM poll_links WHERE interest_id = $1 AND starts_with(key, $2)`, id, itemMarker)
	if err != nil {
		return nil, fmt.Errorf("read the items that a feed has shown: %w", err)
	}
	seen := make(map[string]bool, len(guids))
	for _, guid := range guids {
		seen[guid] = true
	}
	return seen, nil
}
