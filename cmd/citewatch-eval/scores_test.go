package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"citewatch/domain/paper"
)

// Every expected figure here was worked out by hand, on invented answers.

func wantCells(t *testing.T, got, want string) {
	t.Helper()
	if got = strings.ReplaceAll(got, "\t", " "); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func writeFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "answers")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestRankingsAreScoredAfterARoundTripThroughTheirFile(t *testing.T) {
	var file strings.Builder
	writeRankings(&file, []ranking{{"otters", []rankedPaper{{"a", 3}, {"b", 2}, {"c", 1}}}}, "invented")
	rankings, err := readRankings(writeFile(t, file.String()), []topic{{ID: "otters"}, {ID: "unanswered"}})
	if err != nil {
		t.Fatal(err)
	}
	grades := map[string]gradedPapers{"otters": {"a": 1, "c": 2, "unranked": 1}, "unanswered": {"a": 1}}
	// For otters, AP is (1 + 2/3 + 0) / 3, and nDCG is (1 + 2/2) / (2 + 1/log2(3) + 1/2). The other topic halves each mean.
	wantCells(t, rankCells(rankings, grades), "0.2778 0.319 0.100")
	wantCells(t, linkCells(rankings, map[string]gradedPapers{"otters": {"b": 1}}), "0.250 0.000 0.500 0.500 0.000")
}

func TestAnswersCannotCountTwice(t *testing.T) {
	if _, err := readRankings(writeFile(t, "otters Q0 a 1 2 x\notters Q0 a 2 1 x\n"), nil); err == nil {
		t.Error("a paper was ranked twice for one topic")
	}
	if _, err := readAnswers(writeFile(t, "a\tone\na\ttwo\n")); err == nil {
		t.Error("a record was put in two groups")
	}
}

func TestGroupsAreScoredByRepeatsCaughtAndWrongMerges(t *testing.T) {
	labels := grouping{"a1": "a", "a2": "a", "a3": "a", "b1": "b", "b2": "b", "c": "c"}
	// a2 is caught and c is wrongly merged. b1 and b2 have no answer, which does not make them a group.
	answers := grouping{"a1": "x", "a2": "x", "c": "x", "a3": "y"}
	wantCells(t, answers.cells(labels), "1 0.333 1 0.333 0.250 0.286")
}

func TestDeliveriesAreScoredByTheMeanOverReaders(t *testing.T) {
	r := replay{
		grades:    map[string]gradedPapers{"otters": {"a": 2, "b": 1, "c": 1}, "eels": {"a": 1}},
		delivered: map[string][]string{"otters": {"a", "d"}},
	}
	wantCells(t, r.cells([]topic{{ID: "otters"}, {ID: "eels"}}), "0.200 0.250 0.167 2 1")
}

func TestAThresholdIsChosenWithoutTheFoldThatItJudges(t *testing.T) {
	// Each fold alone could be split perfectly, but at a threshold that fails on the other.
	folds := crossValidation{{{0.1, false}, {0.2, true}}, {{0.8, false}, {0.9, true}}}
	want := confusion{novelKept: 1, novelHidden: 1, redundantKept: 1, redundantHidden: 1}
	for _, choose := range []func([]scoredItem) float64{bestThreshold, carefulThreshold} {
		if got := folds.test(choose); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestAPDFLosesForWhatIsMissingAndForWhatIsTooMuch(t *testing.T) {
	truth := pdfTruth{Title: "Sea otters: a census", Authors: []string{"Ida Mörk"}, Abstract: "We counted otters.",
		References: []struct{ Title string }{{"Kelp"}, {"Urchins"}, {"Eels"}, {}}}
	read := paper.Record{Title: "SEA OTTERS. A Census", Authors: []string{"I. Mörk", "Marine Station"}, Abstract: "We counted otters. Keywords: kelp.",
		References: []paper.Reference{{Raw: "Wang. Kelp. 2020", Title: "Kelp"}, {Raw: "Wang. Urchins. 2021"}}}
	var got pdfScore
	misses := got.add(read, truth)
	want := pdfScore{titles: tally{1, 1}, abstracts: tally{0, 1}, surnames: retrieval{answered: 2, labelled: 1, right: 1},
		references: tally{1, 3}, entries: tally{2, 3}}
	if got != want || len(misses) != 4 {
		t.Errorf("got %+v with the misses %q, want %+v with four", got, misses, want)
	}
}
