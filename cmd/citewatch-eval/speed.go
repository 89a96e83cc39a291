package main

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"citewatch/domain/paper"
)

const (
	// smallLibrary is the most papers that a benchmark starts from if the library's size is not what it measures.
	smallLibrary = 10_000
	// growthFactor is how many times larger a grown library, set of profiles or account is.
	growthFactor = 10
)

type speedTask struct {
	modelOptions
	Path       string   `arg:"" help:"A corpus, sorted by date." type:"path"`
	Only       []string `help:"Run only these benchmarks." placeholder:"NAME"`
	Earlier    int      `help:"The most papers to have in the library beforehand." default:"58000"`
	News       int      `help:"The new papers to match." default:"2000"`
	Profiles   int      `help:"The profiles to match them against." default:"10000"`
	OpenSearch string   `name:"opensearch" placeholder:"URL" help:"A local OpenSearch, whose percolator is the baseline for keywords."`
	Users      int      `help:"The seeded users of the benchmarks for clicks and for an idle minute." default:"200"`
	Seeds      int      `help:"The seeds of the usual account, which has four alerts for each." default:"5000"`
	Pages      bool     `negatable:"" default:"true" help:"Also time pages, with readers browsing during the matching."`
	Growth     bool     `help:"Also match a day's papers with ten times the profiles, and with ten times the papers."`
}

// A benchmark reports its results as it has them.
type benchmark struct {
	name string
	run  func(t speedTask, ctx context.Context, corpus []paper.Record) error
}

var benchmarks = []benchmark{
	{"keywords", speedTask.timeKeywords},
	{"accounts", speedTask.timeLargeAccounts},
	{"clicks", speedTask.timeClicks},
	{"idle", speedTask.measureIdleLoad},
	{"import", speedTask.timeImport},
	{"match", speedTask.timeMatching},
	{"novelty", speedTask.timeNovelty},
	{"search", speedTask.timeSearch},
}

// printResult prints one line. The work comes last, since its width is not known beforehand.
func printResult(work, ours, baseline, ratio string) {
	fmt.Printf("%-18s %-18s %-7s %s\n", ours, baseline, ratio, work)
}

// report prints a figure that has no baseline. unit is its format, such as inSeconds.
func report(work, unit string, figure float64) { printResult(work, fmt.Sprintf(unit, figure), "", "") }

// reportBeside prints a figure, its baseline, and the first divided by the second.
func reportBeside(work, unit string, ours, baseline float64) {
	printResult(work, fmt.Sprintf(unit, ours), fmt.Sprintf(unit, baseline), fmt.Sprintf("%.2f", ours/baseline))
}

// The units of figures.
const (
	inSeconds         = "%.2f s"
	inMilliseconds    = "%.1f ms"
	inPapersPerSecond = "%.1f papers/s"
	asCount           = "%.0f"
)

func (t speedTask) Run(ctx context.Context) error {
	for _, name := range t.Only {
		if !slices.ContainsFunc(benchmarks, func(b benchmark) bool { return b.name == name }) {
			return fmt.Errorf("there is no benchmark called %q", name)
		}
	}
	corpus, err := readPapers(filepath.Join(t.Path, "papers.jsonl"))
	if err != nil {
		return err
	}
	printResult("work", "citewatch", "baseline", "ratio")
	for _, b := range benchmarks {
		if len(t.Only) > 0 && !slices.Contains(t.Only, b.name) {
			continue
		}
		if err := b.run(t, ctx, corpus); err != nil {
			return fmt.Errorf("%s: %w", b.name, err)
		}
	}
	// The runtime keeps the address space that it has taken, so this is its peak.
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	report("peak memory, with the corpus and without Postgres", "%.0f MB", float64(memory.Sys>>20))
	return nil
}

// timed returns the seconds that do takes.
func timed(do func() error) (float64, error) {
	start := time.Now()
	err := do()
	return time.Since(start).Seconds(), err
}

// percentile returns the least value that so many percent of the values do not exceed.
func percentile(values []float64, percent int) float64 {
	if len(values) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(values))[(len(values)*percent+99)/100-1]
}
