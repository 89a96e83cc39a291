package tryout

import (
	"slices"

	"citewatch/domain/invalid"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/search"
)

// A Comparison has the searches for what a version of some keywords adds and loses, against the version before.
type Comparison struct {
	Version     profile.Interest
	Added, Lost search.Request
}

// Side returns one of the two searches.
func (c Comparison) Side(lost bool) search.Request {
	if lost {
		return c.Lost
	}
	return c.Added
}

// Compare takes an interest's versions, the last first, and the number of one of them.
// It returns postgres.ErrNotFound unless that is a version of keywords with another before it.
func Compare(versions []profile.Interest, number int) (Comparison, error) {
	at := slices.IndexFunc(versions, func(v profile.Interest) bool { return v.Version == number })
	if hasEarlier := at >= 0 && at+1 < len(versions); !hasEarlier || versions[at].Kind != profile.Keywords {
		return Comparison{}, postgres.ErrNotFound
	}
	now, err := versions[at].Query()
	if err != nil {
		return Comparison{}, invalid.Input("This version cannot be read: %w", err)
	}
	before, err := versions[at+1].Query()
	if err != nil {
		return Comparison{}, invalid.Input("The version before cannot be read: %w", err)
	}
	return Comparison{Version: versions[at], Added: search.Difference(now, before), Lost: search.Difference(before, now)}, nil
}
