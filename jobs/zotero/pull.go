package zotero

import (
	"context"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/format/zoteroapi"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/profile/upload"
	"citewatch/jobs/index"
)

const (
	// itemsInATurn keeps a large library from holding up other users' syncs.
	itemsInATurn = 2000
	// maxPasses is how often a sync starts again at once, when someone else changes the library under it.
	maxPasses = 3
)

// pull reads what has changed in the library. Its version counts as read only if every reply of one pass gave the same.
func (j job) pull(ctx context.Context) error {
	for range maxPasses {
		j.api.versions = nil
		err := j.readChanges(ctx)
		seen := slices.Compact(j.api.versions)
		switch {
		case len(seen) > 0 && seen[0] < j.Version:
			// The library has been put back to an earlier state, so its changes since our version say nothing.
			if err := j.SetVersion(ctx, j.db, 0); err != nil {
				return err
			}
		case errors.Is(err, errUnchanged):
			return nil
		case err != nil:
			return err
		case len(seen) == 1:
			return j.SetVersion(ctx, j.db, seen[0])
		}
	}
	return errChanging
}

func (j job) readChanges(ctx context.Context) error {
	whole := j.Version == 0
	collections, err := j.api.collections(ctx, j.Version)
	if err != nil {
		return err
	}
	// A list that changed between its pages may lack a collection that is still there.
	heldStill := slices.Min(j.api.versions) == slices.Max(j.api.versions)
	if err := j.StoreCollections(ctx, j.db, collections, whole && heldStill); err != nil {
		return err
	}
	listed, err := j.api.changedItems(ctx, j.Version)
	if err != nil {
		return err
	}
	outdated, missing, err := j.CompareVersions(ctx, j.db, listed, whole)
	if err != nil {
		return err
	}
	if err := j.readItems(ctx, outdated[:min(len(outdated), itemsInATurn)]); err != nil {
		return err
	}
	if len(outdated) > itemsInATurn {
		return errMoreToDo
	}
	deleted := zoteroapi.Deletions{Items: missing}
	if !whole {
		if deleted, err = j.api.deletions(ctx, j.Version); err != nil {
			return err
		}
	}
	return j.ApplyDeletions(ctx, j.db, deleted)
}

func (j job) readItems(ctx context.Context, keys []zoteroapi.Key) error {
	if len(keys) == 0 {
		return nil
	}
	for some := range slices.Chunk(keys, zoteroapi.MaxObjects) {
		items, err := j.api.items(ctx, some)
		if err != nil {
			return err
		}
		records := make([]paper.Record, len(items))
		for i, it := range items {
			records[i] = it.Record()
		}
		if err := index.StoreSynced(ctx, j.db, j.Upload(), records, func(tx pgx.Tx, first int, entries []upload.Entry) error {
			return j.StoreItems(ctx, tx, items[first:first+len(entries)], entries)
		}); err != nil {
			return err
		}
	}
	return library.RefreshStatistics(ctx, j.db)
}
