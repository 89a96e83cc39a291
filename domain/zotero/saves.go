package zotero

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/format/zoteroapi"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/source/lookup"
)

// savesAtOnce leaves room in one request for a note beside each item.
const savesAtOnce = zoteroapi.MaxObjects / 2

// unplanned are the works that belong in the library of the upload $1, and that have no row in zotero_saves yet.
const unplanned = `
	SELECT m.work_id, m.saved_at FROM zotero_libraries l JOIN marks m USING (user_id)
	WHERE l.upload_id = $1 AND l.save_collection <> '' AND m.saved AND m.saved_at >= l.saving_since
	AND NOT EXISTS (SELECT FROM zotero_saves WHERE (work_id, upload_id) = (m.work_id, $1) OFFSET 0)`

// inLibrary holds for a save s if the library has an item of its paper, whoever made that.
const inLibrary = `EXISTS (SELECT FROM upload_entries e WHERE (e.work_id, e.upload_id) = (s.work_id, s.upload_id) AND NOT withdrawn)`

// awaitsLookup holds for a save s of the user $5 whose paper has no record yet, and is being looked up. An item's fields are written
// only once, so it waits for the answer, but for a day at most.
const awaitsLookup = `(
	s.state = 'planned' AND s.item_key = '' AND s.created_at > now() - interval '1 day'
	AND NOT EXISTS (SELECT FROM visible_papers($5) p WHERE p.work_id = s.work_id)
	AND EXISTS (SELECT FROM work_keys k JOIN lookups USING (key) WHERE k.work_id = s.work_id AND user_id = $5 AND attempts = 0))`

// PlanSaves notes the papers that have been saved since the last sync. It reports whether saved papers can be sent, and advises the user if not.
func (s *Sync) PlanSaves(ctx context.Context, db postgres.DB) (canSend bool, err error) {
	if s.SaveCollection == "" {
		return false, nil
	}
	collections, err := s.Collections(ctx, db)
	if err != nil {
		return false, err
	}
	if c := collections.Find(s.SaveCollection); c.Gone {
		s.Advise("The collection “" + c.Name + "” was deleted in Zotero, so the papers that you save wait until you choose another.")
		return false, nil
	}
	if !s.Access().Write {
		s.AdviseReadOnly()
		return false, nil
	}
	if err := postgres.InTx(ctx, db, func(tx pgx.Tx) error { return s.addSaves(ctx, tx) }); err != nil {
		return false, fmt.Errorf("note the papers that are to go to Zotero: %w", err)
	}
	return true, nil
}

// addSaves gives each newly saved paper its row. One that the library knows only from a reference is looked up first.
func (s *Sync) addSaves(ctx context.Context, tx pgx.Tx) error {
	works, err := postgres.Column[library.WorkID](ctx, tx, `SELECT work_id FROM (`+unplanned+`) w`, s.UploadID)
	if err != nil || len(works) == 0 {
		return err
	}
	if works, err = library.Pin(ctx, tx, works); err != nil {
		return err
	}
	if err := postgres.Exec(ctx, tx, `
		INSERT INTO zotero_saves (upload_id, work_id, saved_at)
		SELECT $1, * FROM (`+unplanned+`) w WHERE work_id = ANY ($2) ORDER BY saved_at, work_id`, s.UploadID, works); err != nil {
		return err
	}
	papers, err := library.Papers(ctx, tx, s.UserID, works)
	if err != nil {
		return err
	}
	var wanted []paper.ID
	for _, p := range papers {
		if ids, hasRecord := p.Record().IDs(), p.ID != 0; !hasRecord && len(ids) > 0 {
			wanted = append(wanted, ids[0])
		}
	}
	return lookup.Ask(ctx, tx, s.UserID, wanted)
}

// AdviseReadOnly tells the user that Zotero does not let their key write.
func (s *Sync) AdviseReadOnly() {
	s.Advise("Zotero does not let your key write to “" + s.Name + "”, so the papers that you save wait until it does.")
}

// DueSaves returns, in the order of their ids, the next few saved papers that Zotero does not have as they are now.
func (s *Sync) DueSaves(ctx context.Context, db postgres.DB, after int64) ([]Save, error) {
	// When two saved papers have merged, only one of their items is kept up to date. The merged mark has
	// the later of their times, so saved_again compares it with the latest of their saves.
	saves, err := postgres.All[Save](ctx, db, `
		SELECT s.id, s.work_id, state, item_key, note_key, note_version, sent_tags, sent_note, tried_tags, tried_note, settled,
		       m.tags, wanted.note, m.saved_at, saved_again, save_collection AS collection,
		       `+inLibrary+` AS in_library
		FROM zotero_saves s JOIN zotero_libraries l USING (upload_id) JOIN marks m USING (user_id, work_id),
		     LATERAL (SELECT CASE WHEN $4 THEN m.note ELSE tried_note END) wanted (note),
		     LATERAL (SELECT m.saved_at > max(saved_at) FROM zotero_saves
		              WHERE (work_id, upload_id) = (s.work_id, $1) AND (id = s.id OR state <> 'planned')) since (saved_again)
		WHERE s.upload_id = $1 AND s.id > $2 AND m.saved AND save_collection <> '' AND NOT `+awaitsLookup+`
		  AND (NOT settled OR saved_again OR (m.tags, wanted.note) <> (tried_tags, tried_note))
		  AND s.id = (SELECT id FROM zotero_saves WHERE (work_id, upload_id) = (s.work_id, $1) ORDER BY state <> 'made', id LIMIT 1)
		ORDER BY s.id LIMIT $3`, s.UploadID, after, savesAtOnce, s.Access().Notes, s.UserID)
	if err != nil {
		return nil, fmt.Errorf("find the papers that are to go to Zotero: %w", err)
	}
	return saves, nil
}

// PlanWrites returns the writes that bring Zotero up to date with some saves, given those of their items and notes that it has.
// It first records what is about to be tried, so that the next sync can make sense of it if no reply comes.
func (s *Sync) PlanWrites(ctx context.Context, db postgres.DB, saves []Save, remote []zoteroapi.Item) (writes []zoteroapi.Write, err error) {
	found := make(map[zoteroapi.Key]*zoteroapi.Item, len(remote))
	for i := range remote {
		found[remote[i].Key] = &remote[i]
	}
	for i := range saves {
		save := &saves[i]
		record, err := s.recordToSend(ctx, db, save.WorkID)
		if errors.Is(err, postgres.ErrNotFound) {
			save.Settled = false // it has just merged, and is found under its new id next time
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("read a saved paper: %w", err)
		}
		writes = append(writes, save.plan(record, found[save.ItemKey], found[save.NoteKey], s.Access().Notes)...)
	}
	return writes, s.step(ctx, db, "note what is sent to Zotero", func(tx pgx.Tx) error { return storeSaves(ctx, tx, saves) })
}

// recordToSend has an abstract only if that is public, since the text of an upload never leaves the server.
func (s *Sync) recordToSend(ctx context.Context, db postgres.DB, work library.WorkID) (paper.Record, error) {
	own, err := library.Bibliography(ctx, db, s.UserID, []library.WorkID{work})
	if err != nil || len(own) == 0 {
		return paper.Record{}, cmp.Or(err, postgres.ErrNotFound)
	}
	public, err := library.Bibliography(ctx, db, library.Public, []library.WorkID{work})
	record := own[0]
	record.Abstract = ""
	if len(public) > 0 {
		record.Abstract = public[0].Abstract
	}
	return record, err
}

// RecordOutcomes records what became of the writes, even if the user has disconnected meanwhile.
func RecordOutcomes(ctx context.Context, db postgres.DB, saves []Save, outcomes map[zoteroapi.Key]zoteroapi.Outcome) error {
	for i := range saves {
		saves[i].applyOutcomes(outcomes)
	}
	if err := storeSaves(ctx, db, saves); err != nil {
		return fmt.Errorf("note what Zotero has taken: %w", err)
	}
	return nil
}

func storeSaves(ctx context.Context, db postgres.DB, saves []Save) error {
	return postgres.Exec(ctx, db, `
		UPDATE zotero_saves SET state = "State", item_key = "ItemKey", note_key = "NoteKey", note_version = "NoteVersion",
			sent_tags = coalesce("SentTags", '{}'), sent_note = "SentNote", tried_tags = coalesce("TriedTags", '{}'), tried_note = "TriedNote",
			saved_at = "SavedAt", settled = "Settled", refusal = "Refusal"
		FROM jsonb_to_recordset($1) s ("ID" bigint, "State" text, "ItemKey" text, "NoteKey" text, "NoteVersion" bigint, "SentTags" text[], "SentNote" text,
			"TriedTags" text[], "TriedNote" text, "SavedAt" timestamptz, "Settled" boolean, "Refusal" int)
		WHERE id = "ID"`, saves)
}
