package poll

import (
	"context"

	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// A Link is something that a watched page has shown, and that may lead to a paper.
type Link struct {
	ID int64
	// Key is the paper.ID that the link names, or else its address.
	Key        string
	URL, Title string
	PDF        bool
	// News is set if the link appeared after the page's first successful poll.
	News     bool
	Failures int
	Error    string
}

// maxLinkFailures ends the retries of a link that cannot be read. It stays on show with its error.
const maxLinkFailures = 12

// AddLinks remembers those of the links that the page has not shown before.
func AddLinks(ctx context.Context, db postgres.DB, i profile.Interest, links []Link) error {
	return postgres.Exec(ctx, db, `
		INSERT INTO poll_links (interest_id, key, url, title, pdf, news)
		SELECT i.id, "Key", "URL", "Title", "PDF", "News"
		FROM `+sameVersion+` i, jsonb_to_recordset($3) link ("Key" text, "URL" text, "Title" text, "PDF" boolean, "News" boolean)
		ON CONFLICT DO NOTHING`, i.ID, i.Version, append([]Link{}, links...))
}

// AddMarker remembers something about a page that is not to be followed, such as a feed that has been read.
func AddMarker(ctx context.Context, db postgres.DB, i profile.Interest, key string) error {
	return postgres.Exec(ctx, db, `
		INSERT INTO poll_links (interest_id, key, url, title, pdf, news, settled)
		SELECT id, $3, '', '', false, false, true FROM `+sameVersion+` i ON CONFLICT DO NOTHING`, i.ID, i.Version, key)
}

// HasLink reports whether a link or a marker is remembered.
func HasLink(ctx context.Context, db postgres.DB, id profile.InterestID, key string) (bool, error) {
	return postgres.Value[bool](ctx, db, `SELECT EXISTS (SELECT FROM poll_links WHERE interest_id = $1 AND md5(key) = md5($2))`, id, key)
}

const linkColumns = `id, key, url, title, pdf, news, failures, error`

// OpenLinks returns the links that are still to be followed. History comes first, so that a
// paper that has only moved is known when its new address is followed; within each, identifiers do.
func OpenLinks(ctx context.Context, db postgres.DB, id profile.InterestID) ([]Link, error) {
	return postgres.All[Link](ctx, db, `
		SELECT `+linkColumns+` FROM poll_links WHERE interest_id = $1 AND NOT settled AND failures < $2
		ORDER BY news, key = url, pdf, id`, id, maxLinkFailures)
}

// Unsettled returns the links that are waiting or could not be read, news first.
func Unsettled(ctx context.Context, db postgres.DB, id profile.InterestID) ([]Link, error) {
	return postgres.All[Link](ctx, db, `SELECT `+linkColumns+` FROM poll_links WHERE interest_id = $1 AND NOT settled ORDER BY news DESC, id`, id)
}

// MarkFollowed marks a link as followed, whether or not it led to a paper.
func MarkFollowed(ctx context.Context, db postgres.DB, l Link) error {
	return postgres.Exec(ctx, db, `UPDATE poll_links SET settled = true, error = '' WHERE id = $1`, l.ID)
}

// FailLink records why a link could not be followed. The next poll tries it again.
func FailLink(ctx context.Context, db postgres.DB, l Link, cause error) error {
	return postgres.Exec(ctx, db, `UPDATE poll_links SET failures = failures + 1, error = $2 WHERE id = $1`, l.ID, postgres.Storable(cause))
}
