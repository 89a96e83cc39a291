package zotero

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/format/zoteroapi"
	"citewatch/domain/invalid"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/text"
	"citewatch/domain/zotero/seeding"
)

// maxProfileName keeps a collection's name within the length of a profile's.
const maxProfileName = 90

// TakeSeeds has a profile take its seeds from a collection.
// If id is 0, the profile with the collection's name is used, and is made if there is none.
func TakeSeeds(ctx context.Context, db postgres.DB, user account.UserID, key zoteroapi.Key, id profile.ID) error {
	return storeChoice(ctx, db, user, func(tx pgx.Tx, c Connection) error {
		collection, err := c.existingCollection(ctx, tx, key)
		if err != nil {
			return err
		}
		into := id
		if id == 0 {
			if into, err = profile.FindOrCreate(ctx, tx, user, text.Shorten(collection.Name, maxProfileName)); err != nil {
				return err
			}
		}
		if _, err := profile.Get(ctx, tx, user, into); err != nil {
			return err // it is another user's, or stands for a lab's
		}
		if err := profile.KeepWhenEmpty(ctx, tx, user, into); err != nil {
			return err
		}
		return seeding.Add(ctx, tx, int64(c.UploadID), into, key)
	})
}

// StopSeeds takes TakeSeeds back. The sync that follows removes the seeds that only that collection gave.
func StopSeeds(ctx context.Context, db postgres.DB, user account.UserID, key zoteroapi.Key, id profile.ID) error {
	return storeChoice(ctx, db, user, func(tx pgx.Tx, c Connection) error {
		return seeding.Remove(ctx, tx, int64(c.UploadID), id, key)
	})
}

// SaveInto has the papers that are saved from now on put into a collection, and with earlier set those saved so far too. An empty key ends that.
func SaveInto(ctx context.Context, db postgres.DB, user account.UserID, key zoteroapi.Key, earlier bool) error {
	return storeChoice(ctx, db, user, func(tx pgx.Tx, c Connection) error {
		if key != "" {
			if _, err := c.existingCollection(ctx, tx, key); err != nil {
				return err
			}
			if !c.Access().Write {
				return invalid.Input("Your key may only read this library. Allow it to write at zotero.org and press Sync now, or replace it.")
			}
		}
		if err := postgres.Exec(ctx, tx, `
			UPDATE zotero_libraries SET save_collection = $2,
				saving_since = CASE WHEN $3 THEN 'epoch' WHEN save_collection = '' THEN now() ELSE saving_since END
			WHERE upload_id = $1`, c.UploadID, key, earlier); err != nil {
			return fmt.Errorf("choose where saved papers go: %w", err)
		}
		return nil
	})
}

// storeChoice stores a choice about the connected library, and asks for the sync that carries it out.
func storeChoice(ctx context.Context, db postgres.DB, user account.UserID, store func(pgx.Tx, Connection) error) error {
	return account.WithLock(ctx, db, user, func(tx pgx.Tx) error {
		c, err := Get(ctx, tx, user)
		if err != nil && !errors.Is(err, postgres.ErrNotFound) {
			return err
		}
		if !c.Connected() {
			return invalid.Input("No Zotero library is connected.")
		}
		if err := store(tx, c); err != nil {
			return err
		}
		return requestSync(ctx, tx, user)
	})
}

// existingCollection refuses a key that the library does not have, or no longer has.
func (c Connection) existingCollection(ctx context.Context, db postgres.DB, key zoteroapi.Key) (Collection, error) {
	collections, err := c.Collections(ctx, db)
	collection := collections.Find(key)
	if err == nil && collection.Gone {
		err = invalid.Input("Choose one of the collections that the library has now.")
	}
	return collection, err
}
