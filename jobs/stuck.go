package jobs

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/checkup"
	"citewatch/domain/match"
	"citewatch/domain/postgres"
	"citewatch/domain/task"
	"citewatch/views/words"
)

// Matching takes minutes. News that has waited for an hour may only be waiting for the next cycle, which is seldom over a day away.
const longWait, tooLongWait = time.Hour, 25 * time.Hour

// stuckWork names the jobs that fail or are set aside, and says if news is not being matched.
func stuckWork(ctx context.Context, db postgres.DB) ([]checkup.Finding, error) {
	unfinished, err := postgres.Transact(ctx, db, func(tx pgx.Tx) ([]task.Job, error) { return task.Unfinished(ctx, tx) })
	if err != nil {
		return nil, fmt.Errorf("list the unfinished jobs: %w", err)
	}
	aside, err := task.ListSetAside(ctx, db)
	if err != nil {
		return nil, fmt.Errorf("list the jobs that are set aside: %w", err)
	}
	waited, err := match.LongestWait(ctx, db)
	if err != nil {
		return nil, fmt.Errorf("look for news that is not matched: %w", err)
	}
	var findings []checkup.Finding
	addJob := func(kind, detail string) {
		if f := (checkup.Finding{Subject: "The job " + kind, Verdict: checkup.Fails, Detail: detail}); !slices.Contains(findings, f) {
			findings = append(findings, f)
		}
	}
	for _, job := range unfinished {
		if job.Error != "" {
			addJob(job.Kind, "Its last try failed with “"+job.Error+"”. See Admin → System.")
		}
	}
	for _, job := range aside {
		addJob(job.Kind, "It is set aside, because its process died twice while it ran. Try it again under Admin → System.")
	}
	if waited >= longWait {
		findings = append(findings, waitFinding(waited))
	}
	return findings, nil
}

func waitFinding(waited time.Duration) checkup.Finding {
	finding := checkup.Finding{Subject: "Matching", Verdict: checkup.NeedsALook,
		Detail: "New papers have waited " + words.Count(int(waited.Hours()), "hour") +
			" to be matched. Check that a worker is running and that the disk is not full, or try citewatch run."}
	if waited >= tooLongWait {
		finding.Verdict = checkup.Fails
	}
	return finding
}
