package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/source"
	"citewatch/web"
)

const (
	// The targets: a page stays under mostPageBytes, and takes at most mostSlowdown times as long for the large account as for the usual one.
	mostPageBytes, mostSlowdown = 500_000, 3.0
	// A quick page is visited more often, since one pause of the machine can outlast all of a few visits.
	fewestVisits, leastTimeOnAPage = 7, 2 * time.Second
)

// An installation has one account, which is signed in.
type installation struct {
	visitor
	values *strings.Replacer
}

// timeLargeAccounts visits every page as the usual account and as one that is ten times as large.
func (t speedTask) timeLargeAccounts(ctx context.Context, corpus []paper.Record) error {
	return withDatabase(ctx, func(pool *pgxpool.Pool) error {
		usual, large, err := openInstallations(ctx, pool, corpus[max(0, len(corpus)-smallLibrary):], t.Seeds)
		if err != nil {
			return err
		}
		defer usual.site.pool.Close()
		defer large.site.pool.Close()
		if err := comparePages(ctx, usual, large); err != nil {
			return err
		}
		return large.timeDownloads(ctx)
	})
}

// openInstallations gives each account a database of its own with the same library, since a query that read both would be as slow for either.
func openInstallations(ctx context.Context, pool *pgxpool.Pool, papers []paper.Record, seeds int) (usual, large installation, err error) {
	most := growthFactor * seeds
	if err := inNewDatabase(ctx, pool, "library", "template0", func(library *pgxpool.Pool) error {
		if _, err := importRecords(ctx, library, papers, true); err != nil {
			return err
		}
		return copyPapers(ctx, library, (1+alertsPerSeed)*most+len(papers))
	}); err != nil {
		return usual, large, err
	}
	installCopy := func(name string, seeds int) (in installation, err error) {
		err = inNewDatabase(ctx, pool, name, "library", func(own *pgxpool.Pool) (err error) {
			in, err = install(ctx, own, seeds)
			return err
		})
		return in, err
	}
	if usual, err = installCopy("usual", seeds); err != nil {
		return usual, large, err
	}
	if large, err = installCopy("large", most); err != nil {
		usual.site.pool.Close()
	}
	return usual, large, err
}

// inNewDatabase runs do on a copy of a database of the same server.
func inNewDatabase(ctx context.Context, beside *pgxpool.Pool, name, template string, do func(*pgxpool.Pool) error) error {
	if err := postgres.Exec(ctx, beside, `CREATE DATABASE `+name+` STRATEGY FILE_COPY TEMPLATE `+template); err != nil {
		return err
	}
	pool, err := postgres.Open(ctx, beside.Config().ConnString()+"&dbname="+name)
	if err != nil {
		return err
	}
	defer pool.Close()
	return do(pool)
}

func install(ctx context.Context, pool *pgxpool.Pool, seeds int) (in installation, err error) {
	user, err := addAccount(ctx, pool, seeds)
	if err != nil {
		return in, fmt.Errorf("adding an account with %d seeds: %w", seeds, err)
	}
	if err := (account.Settings{OpenSignup: true}).Save(ctx, pool); err != nil {
		return in, err
	}
	kinds := sourceKinds(pool)
	arxiv := kinds[slices.IndexFunc(kinds, func(k source.Kind) bool { return k.Name == "arxiv" })]
	if _, err := source.Add(ctx, pool, arxiv, "cs.LG", arxiv.Defaults()); err != nil {
		return in, err
	}
	if err := addLab(ctx, pool, user); err != nil {
		return in, fmt.Errorf("adding a lab: %w", err)
	}
	if in.values, err = accountValues(ctx, pool, user); err != nil {
		return in, err
	}
	site, err := openSite(ctx, pool)
	if err != nil {
		return in, err
	}
	visitors, err := site.signIn(ctx, 1)
	if err != nil {
		site.pool.Close()
		return in, err
	}
	in.visitor = visitors[0]
	return in, nil
}

// A byteCounter is a response that keeps only its length.
type byteCounter struct {
	*httptest.ResponseRecorder
	bytes int
}

func (c *byteCounter) Write(part []byte) (int, error) {
	c.bytes += len(part)
	return len(part), nil
}

// visit returns the size of the answer, uncompressed, and the seconds that it took. A redirect counts as an answer.
func (in installation) visit(ctx context.Context, address string) (bytes int, seconds float64, err error) {
	request := httptest.NewRequestWithContext(ctx, http.MethodGet, in.values.Replace(address), nil)
	request.AddCookie(&http.Cookie{Name: web.SessionCookie, Value: in.session})
	response := &byteCounter{ResponseRecorder: httptest.NewRecorder()}
	start := time.Now()
	in.site.ServeHTTP(response, request)
	if response.Code >= http.StatusBadRequest {
		err = fmt.Errorf("%s answers %d", address, response.Code)
	}
	return response.bytes, time.Since(start).Seconds(), err
}

// comparePages has the two accounts take turns, so that whatever else the machine does slows both alike.
func comparePages(ctx context.Context, usual, large installation) error {
	addresses, err := large.site.pageAddresses()
	if err != nil {
		return err
	}
	var largest, tooLarge, tooSlow int
	for _, address := range addresses {
		var before, after []float64
		size := 0
		for start := time.Now(); len(after) < fewestVisits || time.Since(start) < leastTimeOnAPage; {
			usualSize, usualTime, usualFailure := usual.visit(ctx, address)
			largeSize, largeTime, largeFailure := large.visit(ctx, address)
			if err := errors.Join(usualFailure, largeFailure); err != nil {
				return err
			}
			before, after, size = append(before, usualTime), append(after, largeTime), max(size, usualSize, largeSize)
		}
		largest = max(largest, size)
		work := fmt.Sprintf("%s, %d KB", address, size/1000)
		if size >= mostPageBytes {
			tooLarge++
			work += ": TOO LARGE"
		}
		if slices.Min(after) > mostSlowdown*slices.Min(before) {
			tooSlow++
			work += ": TOO SLOW"
		}
		reportBeside(work, inMilliseconds, 1000*slices.Min(after), 1000*slices.Min(before))
	}
	report(fmt.Sprintf("of %d pages for ten times the usual account, those of %d KB or more; the largest has %d KB",
		len(addresses), mostPageBytes/1000, largest/1000), asCount, float64(tooLarge))
	report(fmt.Sprintf("those that take more than %.0f times as long as for the usual one", mostSlowdown), asCount, float64(tooSlow))
	return nil
}

// timeDownloads also reports the most memory that was in use during each, beyond what was before it.
func (in installation) timeDownloads(ctx context.Context) error {
	for _, address := range downloads() {
		before := liveMemory()
		most := before
		var size int
		var seconds float64
		if err := repeatDuring(func() (err error) { size, seconds, err = in.visit(ctx, address); return err }, func() error {
			time.Sleep(time.Second)
			most = max(most, liveMemory())
			return nil
		}); err != nil {
			return err
		}
		report(fmt.Sprintf("%s for the large account: %d MB, sent within %d MB of memory", address, size>>20, (most-before)>>20), inSeconds, seconds)
	}
	return nil
}

func liveMemory() uint64 {
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	return memory.HeapAlloc
}
