package library

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
)

// A knownRecord is a stored record, without its body and references.
type knownRecord struct {
	ID          RecordID
	WorkID      WorkID
	Owner       account.UserID
	Origin, Key string
	Blocks      []paper.Block
	Head        paper.Record
	CameAt      time.Time // when its first version was stored

	cachedTraits *paper.Traits // worked out when first needed
}

const knownColumns = `r.id, r.work_id, coalesce(r.owner_id, 0) AS owner, r.origin, r.key, r.blocks, r.head,
	coalesce(r.came_at, r.stored_at) AS came_at`

func (k *knownRecord) isPublic() bool { return k.Owner == Public }

func (k *knownRecord) traits() *paper.Traits {
	if k.cachedTraits == nil {
		k.cachedTraits = paper.TraitsOf(k.Head)
	}
	return k.cachedTraits
}

// closest returns the one of records that is most like traits, or nil if there are none.
func closest(traits *paper.Traits, records []*knownRecord) (best *knownRecord, likeness paper.Likeness) {
	for _, k := range records {
		if l := paper.Compare(traits, k.traits()); best == nil || l.Compare(likeness) > 0 {
			best, likeness = k, l
		}
	}
	return best, likeness
}

// blockLimit is how many records of each block an entry is compared with. A title such as "Editorial" has thousands.
const blockLimit = 50

// A nearbyRecord is a record of a work that an entry may belong to.
type nearbyRecord struct {
	knownRecord
	Private, Vouched bool // of its work
	Separated        []WorkID
}

// loadNearbyRecords returns the records of the given works and of those that have one in the blocks:
// the public records and the owner's, or for public entries also those of works that are private.
func loadNearbyRecords(ctx context.Context, tx pgx.Tx, owner account.UserID, works []WorkID, blocks []paper.Block) ([]nearbyRecord, error) {
	const concerned = `(r.owner_id IS NULL OR r.owner_id = $3 OR $3 = 0 AND r.work_id IN (SELECT id FROM works WHERE owner_id IS NOT NULL))`
	slices.Sort(blocks)
	alike, err := postgres.Column[WorkID](ctx, tx, `
		SELECT DISTINCT work_id FROM unnest($1::bigint[]) block, LATERAL (
			SELECT work_id FROM records r WHERE r.blocks @> ARRAY[block] AND `+concerned+`
			ORDER BY r.owner_id NULLS FIRST, r.id DESC LIMIT $2) newest`, slices.Compact(blocks), blockLimit, owner)
	if err != nil {
		return nil, fmt.Errorf("find records alike: %w", err)
	}
	nearby, err := postgres.All[nearbyRecord](ctx, tx, `
		SELECT `+knownColumns+`, w.owner_id IS NOT NULL AS private, w.vouched,
		       ARRAY (SELECT other_id FROM separations WHERE work_id = w.id) AS separated
		FROM records r JOIN works w ON w.id = r.work_id
		WHERE r.work_id = ANY ($1::bigint[] || $2::bigint[]) AND `+concerned+` ORDER BY r.owner_id NULLS LAST, r.id`, works, alike, owner)
	if err != nil {
		return nil, fmt.Errorf("read records alike: %w", err)
	}
	return nearby, nil
}
