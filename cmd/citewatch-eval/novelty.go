package main

import (
	"context"
	"crypto/sha512"
	"fmt"
	"io"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"citewatch/domain/library"
	"citewatch/domain/novelty"
	"citewatch/domain/paper"
)

type noveltyTask struct {
	input
	modelOptions
}

// A streamItem is a text that the reader of a topic reads. Without a label it is read but not scored.
type streamItem struct {
	Topic, ID, Text string
	Novel           *bool

	score novelty.Measures
}

var noveltyMeasures = []struct {
	name string
	of   func(novelty.Measures) float64
}{
	{"symmetric, whole text", func(s novelty.Measures) float64 { return 1 - s.Repetition }},
	{"symmetric, by sentence", func(s novelty.Measures) float64 { return s.Distance }},
	{"asymmetric: new words", func(s novelty.Measures) float64 { return s.NewWords }},
	{"the mix on words alone", func(s novelty.Measures) float64 { return math.Sqrt(s.Distance * s.NewWords) }},
	{"new meaning", func(s novelty.Measures) float64 { return s.NewMeaning }},
	{"citewatch: the mix", func(s novelty.Measures) float64 { return s.Novelty }},
}

func (t noveltyTask) Run(ctx context.Context) error {
	items, err := readJSONLines[streamItem](filepath.Join(t.Path, "stream.jsonl"))
	if err != nil {
		return err
	}
	if err := t.withTestbed(ctx, func(bed testbed) error { return bed.scoreStream(ctx, items) }); err != nil {
		return err
	}
	if err := t.writeAnswers(func(w io.Writer) {
		for _, item := range items {
			_, _ = fmt.Fprintf(w, "%s\t%s\t%.9f\n", item.Topic, item.ID, item.score.Novelty)
		}
	}); err != nil {
		return err
	}

	if items = slices.DeleteFunc(items, func(item streamItem) bool { return item.Novel == nil }); len(items) == 0 {
		return t.needLabels()
	}
	rows := []string{"measure\tnovel P\tR\tF\tredundant P\tR\tF\tmean F\tcareful: kept\thidden"}
	for _, measure := range noveltyMeasures {
		folds := foldsOf(items, measure.of)
		best, careful := folds.test(bestThreshold), folds.test(carefulThreshold)
		rows = append(rows, fmt.Sprintf("%s\t%s\t%s\t%.3f\t%.3f\t%.3f", measure.name, best.novel().cells(), best.redundant().cells(),
			best.meanF(), careful.novel().recall(), careful.redundant().recall()))
	}
	return printTable(slices.Concat(rows, baselineRows(noveltyBaselines, t.Path), []string{modelNote()})...)
}

// scoreStream scores each item against those before it in its topic.
func (bed testbed) scoreStream(ctx context.Context, items []streamItem) error {
	texts, byTopic := make([]string, len(items)), map[string][]int{}
	for i, item := range items {
		texts[i], byTopic[item.Topic] = item.Text, append(byTopic[item.Topic], i)
	}
	works, err := bed.importAbstracts(ctx, texts)
	if err != nil {
		return err
	}
	for _, topic := range byTopic {
		reading := make([]library.PaperID, len(topic))
		for place, i := range topic {
			reading[place] = library.PaperID(works[i])
		}
		scores, err := novelty.Measure(ctx, bed.pool, reading, 0)
		if err != nil {
			return err
		}
		for place, i := range topic {
			items[i].score = scores[place]
		}
	}
	return nil
}

// importAbstracts makes a paper with a vector of each text, and returns their works in order.
// A record needs a title, so each gets a hash, which means nothing. The text model would split a short one into pieces,
// but it takes a word of over 100 letters as a single unknown one.
func (bed testbed) importAbstracts(ctx context.Context, texts []string) ([]library.WorkID, error) {
	records := make([]paper.Record, len(texts))
	for i, text := range texts {
		records[i] = paper.Record{Title: fmt.Sprintf("%x", sha512.Sum512(fmt.Append(nil, i))), Abstract: text}
	}
	works, err := importRecords(ctx, bed.pool, records, true)
	if err != nil {
		return nil, err
	}
	return works, bed.encodeAll(ctx)
}

// foldsOf deals the items into folds. Topics whose names agree up to a slash are about one subject, and stay in one fold.
func foldsOf(items []streamItem, measure func(novelty.Measures) float64) crossValidation {
	groups := map[string][]scoredItem{}
	for _, item := range items {
		group, _, _ := strings.Cut(item.Topic, "/")
		groups[group] = append(groups[group], scoredItem{measure(item.score), *item.Novel})
	}
	dealt := make(crossValidation, min(foldCount, len(groups)))
	for i, group := range slices.Sorted(maps.Keys(groups)) {
		dealt[i%foldCount] = append(dealt[i%foldCount], groups[group]...)
	}
	return dealt
}
