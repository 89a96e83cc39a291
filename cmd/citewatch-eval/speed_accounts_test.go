package main

import (
	"fmt"
	"testing"

	"citewatch/domain/paper"
	"citewatch/domain/postgres/pgtest"
	"citewatch/testdata/slowtest"
)

// The benchmark is seldom run, so this is what notices a route that it has no address for.
func TestEveryPageOfALargeAccountIsSmall(t *testing.T) {
	slowtest.Mark(t)
	const seeds = 3000
	ctx, pool := t.Context(), pgtest.New(t)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	var invented []paper.Record
	for i, animal := range []string{"otter", "godwit", "urchin", "eel", "moth", "newt", "lynx", "wren"} {
		invented = append(invented, paper.Record{Title: "Learning the ways of the " + animal, Authors: []string{"Wei Wang", "Ida Mörk"},
			Date: paper.NewDate(2020+i, 0, 0), DOI: fmt.Sprint("10.5555/invented.", i), Abstract: "We followed the " + animal + " through a whole year."})
	}
	_, err := importRecords(ctx, pool, invented, true)
	must(err)
	must(copyPapers(ctx, pool, (1+alertsPerSeed)*seeds+len(invented)))
	in, err := install(ctx, pool, seeds)
	must(err)
	defer in.site.pool.Close()
	addresses, err := in.site.pageAddresses()
	must(err)
	for _, address := range addresses {
		if size, _, err := in.visit(ctx, address); err != nil || size >= mostPageBytes {
			t.Errorf("%s has %d bytes: %v", address, size, err)
		}
	}
	for _, address := range downloads() {
		if size, _, err := in.visit(ctx, address); err != nil || size == 0 {
			t.Errorf("%s has %d bytes: %v", address, size, err)
		}
	}
}
