package zotero

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"citewatch/domain/format/zoteroapi"
	"citewatch/domain/zotero"
)

var (
	errReadOnly = errors.New("the key may not write")
	errOutdated = errors.New("the library has changed since it was read")
)

// push sends the saved papers, and the changes to their tags and notes. It fails with errOutdated if someone else has written first.
func (j job) push(ctx context.Context) error {
	if canSend, err := j.PlanSaves(ctx, j.db); err != nil || !canSend {
		return err
	}
	j.api.unmodifiedSince = j.Version
	for range maxPasses {
		settled, err := j.sendDue(ctx)
		if errors.Is(err, errReadOnly) {
			j.AdviseReadOnly()
			return nil
		}
		if err != nil || settled {
			return err
		}
	}
	return serviceError{errors.New("some saved papers were not taken by Zotero")}
}

// sendDue tries each save that is due once, and reports whether all are settled.
func (j job) sendDue(ctx context.Context) (settled bool, err error) {
	settled = true
	for last := int64(0); ; {
		saves, err := j.DueSaves(ctx, j.db, last)
		if err != nil || len(saves) == 0 {
			return settled, err
		}
		if err := j.send(ctx, saves); err != nil {
			return false, err
		}
		last = saves[len(saves)-1].ID
		settled = settled && !slices.ContainsFunc(saves, func(s zotero.Save) bool { return !s.Settled })
	}
}

func (j job) send(ctx context.Context, saves []zotero.Save) error {
	var keys []zoteroapi.Key
	for _, s := range saves {
		keys = append(keys, s.Keys()...)
	}
	remote, err := j.api.items(ctx, keys)
	if err != nil {
		return err
	}
	writes, err := j.PlanWrites(ctx, j.db, saves, remote)
	if err != nil || len(writes) == 0 {
		return err
	}
	outcomes, err := j.api.write(ctx, writes)
	switch {
	case hasStatus(err, http.StatusPreconditionFailed):
		return errOutdated // perhaps through an earlier copy of this request
	case hasStatus(err, http.StatusForbidden):
		return errReadOnly // a group can forbid what the key allows
	case hasStatus(err, http.StatusConflict):
		return errChanging // the library is locked
	case err != nil:
		return err
	}
	return zotero.RecordOutcomes(ctx, j.db, saves, outcomes)
}
