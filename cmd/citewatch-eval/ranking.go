package main

import (
	"fmt"
	"io"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A ranking is the answer to one topic, with the best paper first.
type ranking struct {
	topic  string
	papers []rankedPaper
}

type rankedPaper struct {
	id    string
	score float64
}

// gradedPapers gives the grade, which is above 0, of each paper that is relevant to a topic.
type gradedPapers map[string]int

// topPlaces is the 10 of nDCG@10 and P@10.
const topPlaces = 10

// averagePrecision is the mean of the precision at each relevant paper. One that is not ranked counts 0.
func (r ranking) averagePrecision(relevant gradedPapers) (mean float64) {
	found := 0
	for at, p := range r.papers {
		if relevant[p.id] > 0 {
			found++
			mean += ratio(found, at+1) / float64(len(relevant))
		}
	}
	return mean
}

func (r ranking) top() []rankedPaper { return r.papers[:min(len(r.papers), topPlaces)] }

func (r ranking) topPrecision(relevant gradedPapers) float64 {
	found := 0
	for _, p := range r.top() {
		found += min(relevant[p.id], 1)
	}
	return ratio(found, topPlaces)
}

// topGain is nDCG@10: the grades of the top papers, of which later ones count less, as a share of the best possible.
func (r ranking) topGain(relevant gradedPapers) float64 {
	if len(relevant) == 0 {
		return 0
	}
	discounted := func(grade, at int) float64 { return float64(grade) / math.Log2(float64(at+2)) }
	var gain, ideal float64
	for at, p := range r.top() {
		gain += discounted(relevant[p.id], at)
	}
	bestFirst := slices.SortedFunc(maps.Values(relevant), func(a, b int) int { return b - a })
	for at, grade := range bestFirst[:min(len(bestFirst), topPlaces)] {
		ideal += discounted(grade, at)
	}
	return gain / ideal
}

// firstRelevant returns the place, from 1, of the first relevant paper, or 0 if there is none.
func (r ranking) firstRelevant(relevant gradedPapers) int {
	return 1 + slices.IndexFunc(r.papers, func(p rankedPaper) bool { return relevant[p.id] > 0 })
}

// writeRankings writes TREC's format for runs.
func writeRankings(w io.Writer, rankings []ranking, method string) {
	for _, r := range rankings {
		for at, p := range r.papers {
			_, _ = fmt.Fprintf(w, "%s Q0 %s %d %.9f %s\n", r.topic, p.id, at+1, p.score, method)
		}
	}
}

// readRankings reads what writeRankings writes, and goes by the order of the lines.
// A topic that the file leaves out has an empty ranking, so that it counts as failed.
func readRankings(path string, topics []topic) ([]ranking, error) {
	lines, err := readLines(path)
	if err != nil {
		return nil, err
	}
	byTopic, seen := map[string][]rankedPaper{}, map[[2]string]bool{}
	for i, line := range lines {
		cells := strings.Fields(line)
		if len(cells) != 6 {
			return nil, fmt.Errorf("%s: row %d is not: topic Q0 paper place score method", path, i+1)
		}
		topic, paper := cells[0], cells[2]
		if seen[[2]string{topic, paper}] {
			return nil, fmt.Errorf("%s: row %d ranks %s a second time", path, i+1, paper)
		}
		seen[[2]string{topic, paper}] = true
		byTopic[topic] = append(byTopic[topic], rankedPaper{id: paper})
	}
	rankings := make([]ranking, len(topics))
	for i, t := range topics {
		rankings[i] = ranking{t.ID, byTopic[t.ID]}
	}
	return rankings, nil
}

// readGrades returns the relevant papers of each topic of a set.
func readGrades(folder string) (map[string]gradedPapers, error) {
	path := filepath.Join(folder, "qrels.txt")
	lines, err := readLines(path)
	if err != nil {
		return nil, err
	}
	grades := map[string]gradedPapers{}
	for i, line := range lines {
		cells := strings.Fields(line)
		grade, err := strconv.Atoi(cells[len(cells)-1])
		if len(cells) != 4 || err != nil {
			return nil, fmt.Errorf("%s: row %d is not: topic 0 paper grade", path, i+1)
		}
		topic, paper := cells[0], cells[2]
		if grades[topic] == nil {
			grades[topic] = gradedPapers{}
		}
		if grade > 0 {
			grades[topic][paper] = grade
		}
	}
	return grades, nil
}
