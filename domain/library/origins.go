package library

import (
	"context"
	"fmt"
	"time"

	"citewatch/domain/postgres"
)

// ImportOrigin is the origin of the records that "citewatch import" has read.
const ImportOrigin = "import"

// ArrivalsByOrigin counts the public papers that have arrived since a time, for each origin that has a record of them.
// A paper that two origins have counts for both.
func ArrivalsByOrigin(ctx context.Context, db postgres.DB, since time.Time) (map[string]int, error) {
	rows, err := postgres.All[struct {
		Origin string
		Papers int
	}](ctx, db, `
		SELECT origin, count(DISTINCT work_id) AS papers
		FROM arrivals a JOIN records r USING (work_id)
		WHERE a.owner_id IS NULL AND r.owner_id IS NULL AND arrived_at > $1
		GROUP BY origin`, since)
	if err != nil {
		return nil, fmt.Errorf("count the arrivals of each origin: %w", err)
	}
	counts := map[string]int{}
	for _, row := range rows {
		counts[row.Origin] = row.Papers
	}
	return counts, nil
}
