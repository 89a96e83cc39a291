package api

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"

	"citewatch/domain/account"
)

// requestsAtOnce keeps one user's script, which may send a minute's requests together, from taking every connection to the database.
const requestsAtOnce = 4

// A userLimiter has a queue for each user who has made a request.
type userLimiter struct{ queues sync.Map }

// run runs do once the user has fewer than requestsAtOnce under way, unless ctx ends first.
func (l *userLimiter) run(ctx context.Context, user account.UserID, do func()) error {
	stored, _ := l.queues.LoadOrStore(user, semaphore.NewWeighted(requestsAtOnce))
	queue := stored.(*semaphore.Weighted)
	if err := queue.Acquire(ctx, 1); err != nil {
		return err
	}
	defer queue.Release(1)
	do()
	return nil
}
