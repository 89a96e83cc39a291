package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"citewatch/domain/match"
	"citewatch/views/route"
)

const (
	browsingReaders = 50
	// readingTime is the mean pause between a reader's pages.
	readingTime = 5 * time.Second
	idleTime    = 30 * time.Second
)

var pageNames = [...]string{"For you", "a paper's page", "a profile's page"}

// timePages has readers browse while nothing else goes on, and again while the news is matched.
func (b matchBench) timePages(ctx context.Context) error {
	site, err := openSite(ctx, b.pool)
	if err != nil {
		return err
	}
	defer site.pool.Close()
	visitors, err := site.signIn(ctx, browsingReaders)
	if err != nil {
		return err
	}
	idle, err := b.browse(ctx, visitors, func() error { time.Sleep(idleTime); return nil })
	if err != nil {
		return err
	}
	if err := b.arrive(ctx, b.news); err != nil {
		return err
	}
	busy, err := b.browse(ctx, visitors, func() error { return match.All(ctx, b.pool, nil) })
	if err != nil {
		return err
	}
	for page, name := range pageNames {
		if len(busy[page]) == 0 {
			printResult(name+", during the matching", "not visited", "", "")
			continue
		}
		work := fmt.Sprintf("%s, %d readers, 95th percentile of %d during the matching, beside idle", name, len(visitors), len(busy[page]))
		reportBeside(work, inMilliseconds, 1000*percentile(busy[page], 95), 1000*percentile(idle[page], 95))
	}
	return nil
}

// browse returns the seconds that each kind of page took for as long as meanwhile ran. Any failed page is an error.
func (b matchBench) browse(ctx context.Context, visitors []visitor, meanwhile func() error) (seconds [len(pageNames)][]float64, err error) {
	var mutex sync.Mutex
	var browsing sync.WaitGroup
	done := make(chan struct{})
	for number, v := range visitors {
		browsing.Go(func() {
			random := rand.New(rand.NewPCG(4, uint64(number)))
			for visit := number; ; visit++ {
				select {
				case <-done:
					return
				case <-time.After(time.Duration(random.Float64() * 2 * float64(readingTime))):
				}
				page := visit % len(pageNames)
				path := []string{"/", route.Work(b.works[random.IntN(len(b.works))]), route.Profile(v.ProfileID)}[page]
				took, failure := timed(func() error { return v.get(ctx, path) })
				mutex.Lock()
				seconds[page], err = append(seconds[page], took), errors.Join(err, failure)
				mutex.Unlock()
			}
		})
	}
	failure := meanwhile()
	close(done)
	browsing.Wait()
	return seconds, errors.Join(err, failure)
}
