package zotero

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/format/zoteroapi"
	"citewatch/domain/postgres"
	"citewatch/domain/text"
)

// A Collection is a folder of the library.
type Collection struct {
	Key, ParentKey zoteroapi.Key
	Name           string
	// Gone is set if it, or one that it is in, is deleted or in the trash.
	Gone bool
	// Path is its name after those of the collections that it is in.
	Path string
	// lineage has its own key and theirs.
	lineage []zoteroapi.Key
}

// Collections are a library's, each after the one that it is in.
type Collections []Collection

// Collections returns those of the connected library.
func (c Connection) Collections(ctx context.Context, db postgres.DB) (Collections, error) {
	all, err := postgres.All[Collection](ctx, db, `SELECT key, parent_key, name, gone FROM zotero_collections WHERE upload_id = $1`, c.UploadID)
	if err != nil {
		return nil, fmt.Errorf("list Zotero collections: %w", err)
	}
	byKey := make(map[zoteroapi.Key]Collection, len(all))
	for _, one := range all {
		byKey[one.Key] = one
	}
	for i := range all {
		all[i].traceAncestors(byKey)
	}
	slices.SortFunc(all, func(a, b Collection) int {
		return cmp.Or(cmp.Compare(strings.ToLower(a.Path), strings.ToLower(b.Path)), cmp.Compare(a.Key, b.Key))
	})
	return all, nil
}

// traceAncestors sets a collection's path and lineage, and marks it as gone if one that it is in is gone.
func (c *Collection) traceAncestors(byKey map[zoteroapi.Key]Collection) {
	var names []string
	// Half a sync can leave two collections inside each other, so the walk ends at one that it has passed.
	for at, known := *c, true; known && !slices.Contains(c.lineage, at.Key); at, known = byKey[at.ParentKey] {
		names = append(names, at.Name)
		c.lineage = append(c.lineage, at.Key)
		c.Gone = c.Gone || at.Gone
	}
	slices.Reverse(names)
	c.Path = strings.Join(names, " / ")
}

// Find returns the collection with a key. One that is not known counts as gone.
func (cs Collections) Find(key zoteroapi.Key) Collection {
	if at := slices.IndexFunc(cs, func(c Collection) bool { return c.Key == key }); at >= 0 {
		return cs[at]
	}
	return Collection{Key: key, Gone: true}
}

// within returns the keys of a collection and of all that are inside it, less those that are gone.
func (cs Collections) within(key zoteroapi.Key) (keys []zoteroapi.Key) {
	for _, c := range cs {
		if !c.Gone && slices.Contains(c.lineage, key) {
			keys = append(keys, c.Key)
		}
	}
	return keys
}

// StoreCollections notes those that are new or have changed. If they are the whole library's, any other is gone.
func (s *Sync) StoreCollections(ctx context.Context, db postgres.DB, changed []zoteroapi.Collection, whole bool) error {
	rows := make([]Collection, len(changed))
	for i, c := range changed {
		rows[i] = Collection{Key: c.Key, ParentKey: zoteroapi.Key(text.Tidy(string(c.Data.ParentCollection))),
			Name: text.Tidy(c.Data.Name), Gone: bool(c.Data.Deleted)}
	}
	return s.step(ctx, db, "store Zotero collections", func(tx pgx.Tx) error {
		return postgres.Exec(ctx, tx, `
			WITH listed AS (SELECT DISTINCT ON ("Key") * FROM jsonb_to_recordset($2) c ("Key" text, "Name" text, "ParentKey" text, "Gone" boolean)),
			     others AS (UPDATE zotero_collections SET gone = true WHERE $3 AND upload_id = $1 AND key NOT IN (SELECT "Key" FROM listed))
			INSERT INTO zotero_collections SELECT $1, * FROM listed
			ON CONFLICT (upload_id, key) DO UPDATE SET name = excluded.name, parent_key = excluded.parent_key, gone = excluded.gone`, s.UploadID, rows, whole)
	})
}
