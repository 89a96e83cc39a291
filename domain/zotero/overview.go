package zotero

import (
	"context"
	"errors"
	"fmt"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile/upload"
	"citewatch/domain/zotero/seeding"
)

// An Overview is how a user's connection stands. Its Connection is zero if they have none.
type Overview struct {
	Connection
	Collections Collections
	Seedings    []seeding.Seeding
	Counts
	// Latest are the last few saved papers, those that Zotero refused first.
	Latest []SavedPaper
	// Disconnected is listed only if there is no connection.
	Disconnected []DisconnectedLibrary
}

// A DisconnectedLibrary has become an ordinary import.
type DisconnectedLibrary struct {
	UploadID upload.ID
	Name     string
}

// Counts are numbers of papers.
type Counts struct {
	// Known are in the Zotero library.
	Known int
	// Waiting are saved, and yet to be sent. Earlier were saved before a collection was chosen.
	Waiting, Earlier int
}

// A SavedPaper is one that a sync has dealt with.
type SavedPaper struct {
	WorkID  library.WorkID
	Title   string
	State   SaveState
	Refusal int
}

const latestShown = 5

// Describe returns a user's Overview.
func Describe(ctx context.Context, db postgres.DB, user account.UserID) (o Overview, err error) {
	if o.Connection, err = Get(ctx, db, user); errors.Is(err, postgres.ErrNotFound) {
		o.Disconnected, err = postgres.All[DisconnectedLibrary](ctx, db, `
			SELECT upload_id, name FROM zotero_libraries WHERE user_id = $1 ORDER BY upload_id DESC`, user)
	}
	if err != nil || !o.Connected() {
		return o, err
	}
	if o.Collections, err = o.Connection.Collections(ctx, db); err != nil {
		return o, err
	}
	if o.Seedings, err = seeding.List(ctx, db, int64(o.UploadID)); err != nil {
		return o, err
	}
	if o.Counts, err = postgres.One[Counts](ctx, db, `
		SELECT (SELECT count(DISTINCT work_id) FROM upload_entries WHERE upload_id = $1 AND NOT withdrawn) AS known,
		       count(*) FILTER (WHERE belongs) AS waiting, count(*) FILTER (WHERE NOT belongs) AS earlier
		FROM zotero_libraries l JOIN marks m USING (user_id), LATERAL (SELECT save_collection <> '' AND m.saved_at >= saving_since) chosen (belongs)
		WHERE l.upload_id = $1 AND m.saved AND NOT EXISTS (
			SELECT FROM zotero_saves WHERE (work_id, upload_id) = (m.work_id, $1) AND (state <> 'planned' OR refusal <> 0) OFFSET 0)`, o.UploadID); err != nil {
		return o, fmt.Errorf("count the papers of a Zotero library: %w", err)
	}
	if o.Latest, err = postgres.All[SavedPaper](ctx, db, `
		SELECT work_id, coalesce((SELECT title FROM visible_papers($2) p WHERE p.work_id = s.work_id), '') AS title, refusal,
		       CASE WHEN state IN ('planned', 'made') THEN state WHEN `+inLibrary+` THEN 'already there' ELSE 'gone' END AS state
		FROM (SELECT s.* FROM zotero_saves s JOIN marks m USING (work_id)
		      WHERE upload_id = $1 AND m.user_id = $2 AND m.saved AND (state <> 'planned' OR refusal <> 0)
		      ORDER BY refusal = 0, id DESC LIMIT $3) s
		ORDER BY refusal = 0, id DESC`, o.UploadID, user, latestShown); err != nil {
		return o, fmt.Errorf("list the papers that went to Zotero: %w", err)
	}
	return o, nil
}
