package api

import (
	"context"
	"testing"
)

func TestOneUsersRequestsDoNotHoldUpAnothers(t *testing.T) {
	var all userLimiter
	var nest func(depth int)
	nest = func(depth int) {
		if depth < requestsAtOnce {
			if err := all.run(t.Context(), 1, func() { nest(depth + 1) }); err != nil {
				t.Fatal(err)
			}
			return
		}
		waiting, giveUp := context.WithCancel(t.Context())
		refusal := make(chan error)
		go func() { refusal <- all.run(waiting, 1, func() {}) }()
		if err := all.run(t.Context(), 2, giveUp); err != nil || <-refusal == nil {
			t.Errorf("another user's request ends with %v, or one request too many has run", err)
		}
	}
	nest(0)
}
