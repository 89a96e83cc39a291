package match

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// findingsAtOnce keeps a commit to some hundredths of a second, since its readers' edits wait for it.
// One reader's findings always go into the same commit.
const findingsAtOnce = 2000

var errWorksChanged = errors.New("a work has merged or been split since it was read")

// commit stores intakes that were found for the profiles as they were at the given revisions. It returns the readers
// who must be matched again: those who are busy or have changed an interest, and with errWorksChanged all who are left.
func (b *batch) commit(ctx context.Context, db postgres.DB, intakes []*inbox.Intake, revisions []profile.Revision) ([]account.UserID, error) {
	var again []account.UserID
	matched := byUser(revisions)
	for len(intakes) > 0 {
		count := intakesInOneCommit(intakes)
		passedOver, err := postgres.Transact(ctx, db, func(tx pgx.Tx) ([]account.UserID, error) {
			return b.commitSome(ctx, tx, intakes[:count], matched)
		})
		if err != nil {
			return append(again, usersOf(intakes)...), err
		}
		again, intakes = append(again, passedOver...), intakes[count:]
	}
	return again, nil
}

// intakesInOneCommit returns how many of the first intakes it takes to reach findingsAtOnce, or all if they have fewer.
func intakesInOneCommit(intakes []*inbox.Intake) (count int) {
	for findings := 0; count < len(intakes) && findings < findingsAtOnce; count++ {
		findings += len(intakes[count].Findings)
	}
	return count
}

// commitSome pins works before it locks readers, and passes over a reader who is locked. So it never waits while it keeps a reader waiting.
func (b *batch) commitSome(ctx context.Context, tx pgx.Tx, intakes []*inbox.Intake, matched revisionsByUser) (passedOver []account.UserID, err error) {
	var works []library.WorkID
	for _, in := range intakes {
		works = append(works, in.Works()...)
	}
	slices.Sort(works)
	unchanged, err := library.PinUnchanged(ctx, tx, slices.Compact(works), b.readAt)
	if err != nil {
		return nil, err
	}
	if !unchanged {
		return nil, errWorksChanged
	}
	locked, err := account.TryLock(ctx, tx, usersOf(intakes))
	if err != nil {
		return nil, fmt.Errorf("lock the readers: %w", err)
	}
	revisions, err := profile.Revisions(ctx, tx, locked)
	if err != nil {
		return nil, fmt.Errorf("check the readers' profiles: %w", err)
	}
	// A reader who could not be locked has no revisions here, and so is passed over like one whose interests have changed.
	present := byUser(revisions)
	var unchangedIntakes []*inbox.Intake
	for _, in := range intakes {
		if slices.Equal(present[in.UserID], matched[in.UserID]) {
			unchangedIntakes = append(unchangedIntakes, in)
		} else {
			passedOver = append(passedOver, in.UserID)
		}
	}
	return passedOver, inbox.Receive(ctx, tx, unchangedIntakes)
}

// awaitReaders waits until each reader's lock is free, and then brings their models up to date with whatever they have changed.
func (b *batch) awaitReaders(ctx context.Context, db postgres.DB, readers []account.UserID) error {
	if len(readers) == 0 {
		return nil
	}
	for _, reader := range readers {
		err := postgres.InTx(ctx, db, func(tx pgx.Tx) error { return account.Lock(ctx, tx, reader) })
		if err != nil && !errors.Is(err, postgres.ErrNotFound) {
			return err
		}
	}
	return refreshModels(ctx, db, b.encoder, readers)
}

func usersOf(intakes []*inbox.Intake) []account.UserID {
	users := make([]account.UserID, len(intakes))
	for i, in := range intakes {
		users[i] = in.UserID
	}
	return users
}

type revisionsByUser map[account.UserID][]profile.Revision

func byUser(revisions []profile.Revision) revisionsByUser {
	grouped := revisionsByUser{}
	for _, r := range revisions {
		grouped[r.UserID] = append(grouped[r.UserID], r)
	}
	return grouped
}
