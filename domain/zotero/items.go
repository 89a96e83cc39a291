package zotero

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/format/zoteroapi"
	"citewatch/domain/postgres"
	"citewatch/domain/profile/upload"
)

// CompareVersions takes the versions that Zotero has listed, and returns the items that have to be read.
// If the list is the whole library's, it also returns those that are no longer in it.
func (s *Sync) CompareVersions(ctx context.Context, db postgres.DB, listed map[zoteroapi.Key]zoteroapi.Version,
	whole bool) (outdated, missing []zoteroapi.Key, err error) {
	known, err := postgres.Value[map[zoteroapi.Key]zoteroapi.Version](ctx, db, `
		SELECT coalesce(json_object_agg(key, version), '{}') FROM zotero_items WHERE upload_id = $1`, s.UploadID)
	if err != nil {
		return nil, nil, fmt.Errorf("list the Zotero items that have been read: %w", err)
	}
	for key, version := range listed {
		if have, ok := known[key]; !ok || have != version {
			outdated = append(outdated, key)
		}
	}
	for key := range known {
		if _, ok := listed[key]; whole && !ok {
			missing = append(missing, key)
		}
	}
	slices.Sort(outdated)
	return outdated, missing, s.step(ctx, db, "count the Zotero items to read", func(tx pgx.Tx) error {
		return postgres.Exec(ctx, tx, `UPDATE zotero_libraries SET items_left = $2 WHERE upload_id = $1`, s.UploadID, len(outdated))
	})
}

// StoreItems notes items whose records tx has just stored. entries has the import's entry for each.
// A saved paper whose item has gone into the trash, or come out of it, changes its state.
func (s *Sync) StoreItems(ctx context.Context, tx pgx.Tx, items []zoteroapi.Item, entries []upload.Entry) error {
	type row struct {
		upload.SyncedItem
		Key         zoteroapi.Key
		Version     zoteroapi.Version
		Collections []zoteroapi.Key
		Trashed     zoteroapi.Flag
	}
	rows, mirrored := make([]row, len(items)), make([]upload.SyncedItem, len(items))
	for i, it := range items {
		mirrored[i] = upload.SyncedItem{Number: it.Key.Number(), WorkID: entries[i].WorkID, RecordKey: entries[i].RecordKey}
		rows[i] = row{mirrored[i], it.Key, it.Version, it.Data.Collections, it.Data.Deleted}
	}
	if err := s.Upload().KeepSyncing(ctx, tx); err != nil {
		return err
	}
	if err := postgres.Exec(ctx, tx, `
		WITH item AS (SELECT * FROM jsonb_to_recordset($2) i ("Key" text, "Number" bigint, "Version" bigint, "Collections" text[], "Trashed" boolean)),
		     counted AS (UPDATE zotero_libraries SET items_left = greatest(items_left - $3, 0) WHERE upload_id = $1),
		     own AS (UPDATE zotero_saves SET state = CASE WHEN "Trashed" THEN 'gone' ELSE 'made' END, settled = settled AND "Trashed"
		             FROM item WHERE upload_id = $1 AND item_key = "Key" AND "Trashed" <> (state = 'gone'))
		INSERT INTO zotero_items SELECT $1, "Key", "Number", "Version", coalesce("Collections", '{}') FROM item
		ON CONFLICT (upload_id, key) DO UPDATE SET version = excluded.version, collections = excluded.collections`, s.UploadID, rows, len(rows)); err != nil {
		return fmt.Errorf("store Zotero items: %w", err)
	}
	return s.Upload().Mirror(ctx, tx, mirrored)
}

// ApplyDeletions takes out what has been deleted in Zotero.
func (s *Sync) ApplyDeletions(ctx context.Context, db postgres.DB, deleted zoteroapi.Deletions) error {
	const atOnce = 500
	for keys := range slices.Chunk(deleted.Items, atOnce) {
		items := make([]upload.SyncedItem, len(keys))
		for i, key := range keys {
			items[i].Number = key.Number()
		}
		if err := s.step(ctx, db, "forget deleted Zotero items", func(tx pgx.Tx) error {
			if err := postgres.Exec(ctx, tx, `
				WITH own AS (UPDATE zotero_saves SET state = 'gone' WHERE upload_id = $1 AND item_key = ANY ($2))
				DELETE FROM zotero_items WHERE upload_id = $1 AND key = ANY ($2)`, s.UploadID, keys); err != nil {
				return err
			}
			return s.Upload().Mirror(ctx, tx, items)
		}); err != nil {
			return err
		}
	}
	return s.step(ctx, db, "forget deleted Zotero collections", func(tx pgx.Tx) error {
		return postgres.Exec(ctx, tx, `UPDATE zotero_collections SET gone = true WHERE upload_id = $1 AND key = ANY ($2)`, s.UploadID, deleted.Collections)
	})
}

// SetVersion records that the library has been read in full as it was at a version. With 0, all of it is to be compared again.
func (s *Sync) SetVersion(ctx context.Context, db postgres.DB, version zoteroapi.Version) error {
	s.Version = version
	return s.step(ctx, db, "note a Zotero library's version", func(tx pgx.Tx) error {
		return postgres.Exec(ctx, tx, `UPDATE zotero_libraries SET version = $2, items_left = 0 WHERE upload_id = $1`, s.UploadID, version)
	})
}
