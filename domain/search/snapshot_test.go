package search_test

import (
	"errors"
	"testing"

	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/search"
)

func TestASnapshotIsKeptForItsOwnerAlone(t *testing.T) {
	s := newShelf(t, paper.Record{Title: "Otter rafts"})
	owner, other := s.user("owner@example.org"), s.user("other@example.org")
	taken, err := search.TakeSnapshot(t.Context(), s.db, owner, s.request("otter", plainly))
	s.check(err)
	id, err := taken.Keep(t.Context(), s.db, owner)
	s.check(err)

	if kept, err := search.KeptSnapshot(t.Context(), s.db, owner, id); err != nil || len(kept.Works) != 1 {
		t.Errorf("its owner gets %+v, %v", kept, err)
	}
	if _, err := search.KeptSnapshot(t.Context(), s.db, other, id); !errors.Is(err, postgres.ErrNotFound) {
		t.Errorf("another user gets %v", err)
	}
}
