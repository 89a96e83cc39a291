package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"citewatch/domain/citation"
	"citewatch/domain/paper"
	"citewatch/domain/text"
)

type parseTask struct{ input }

type labelledReference struct {
	citation.Example
	DOI string `json:"doi"`
}

// A parsedReference is a line of --out. Every field is written, even if it is empty.
type parsedReference struct {
	Authors []string `json:"authors"`
	DOI     string   `json:"doi"`
	Title   string   `json:"title"`
	Venue   string   `json:"venue"`
	Year    int      `json:"year"`
}

func (t parseTask) Run() error {
	rows, err := readJSONLines[labelledReference](t.Path)
	if err != nil {
		return err
	}
	examples, answers := make([]citation.Example, len(rows)), make([]paper.Reference, len(rows))
	start := time.Now()
	for i, row := range rows {
		examples[i], answers[i] = row.Example, citation.Parse(row.Raw)
	}
	perMinute := float64(len(rows)) / time.Since(start).Minutes()

	if err := t.writeAnswers(func(w io.Writer) {
		encoder := json.NewEncoder(w)
		for _, a := range answers {
			_ = encoder.Encode(parsedReference{Authors: append([]string{}, a.Authors...), DOI: a.DOI, Title: a.Title, Venue: a.Venue, Year: a.Year})
		}
	}); err != nil {
		return err
	}
	hasLabel := func(row labelledReference) bool { return row.Example != citation.Example{Raw: row.Raw} }
	if !slices.ContainsFunc(rows, hasLabel) {
		return t.needLabels()
	}
	method := "The built-in model, which was not trained on this file as it stands."
	if citation.TrainedOn(examples) {
		method = fmt.Sprintf("The built-in model was trained on this file, so these figures are from %d-fold cross-validation.", foldCount)
		if answers, err = crossValidate(examples); err != nil {
			return err
		}
	}
	fmt.Printf("%s\nIt parses %.0f references a minute.\n\n", method, perMinute)
	return printParseFigures(rows, answers)
}

// crossValidate parses each example with a model that was trained without it.
func crossValidate(examples []citation.Example) ([]paper.Reference, error) {
	answers := make([]paper.Reference, len(examples))
	for fold := range foldCount {
		var training []citation.Example
		for i, example := range examples {
			if i%foldCount != fold {
				training = append(training, example)
			}
		}
		// Saving and loading the model rounds and prunes it, as was done to the built-in one.
		file, err := citation.Train(training).MarshalBinary()
		if err != nil {
			return nil, err
		}
		var parser citation.Parser
		if err := parser.UnmarshalBinary(file); err != nil {
			return nil, err
		}
		for i := fold; i < len(examples); i += foldCount {
			answers[i] = parser.Parse(examples[i].Raw)
		}
	}
	return answers, nil
}

func printParseFigures(rows []labelledReference, answers []paper.Reference) error {
	labels := make([]paper.Reference, len(rows))
	for i, row := range rows {
		labels[i] = paper.Reference{Authors: firstAuthor(row.Authors), Title: row.Title, Year: row.Year, Venue: row.Venue, DOI: row.DOI}
	}
	table := []string{"\tlabelled\tright\tprecision\tF1"}
	for _, field := range parsedFields {
		var found retrieval
		for i := range labels {
			label, answer, empty := field.of(labels[i]), field.of(answers[i]), field.of(paper.Reference{})
			if answer == label {
				found.count(answer != empty, label != empty)
			} else { // a wrong answer is also a missed label
				found.count(answer != empty, false)
				found.count(false, label != empty)
			}
		}
		table = append(table, fmt.Sprintf("%s\t%d\t%.1f%%\t%.1f%%\t%.3f",
			field.name, found.labelled, 100*found.recall(), 100*found.precision(), found.f1()))
	}
	return printTable(append(table, parseBaseline)...)
}

// parsedFields are the fields that are scored, each in the form in which label and answer are compared.
var parsedFields = []struct {
	name string
	of   func(paper.Reference) string
}{
	{"title", func(r paper.Reference) string { return strings.Join(text.Words(r.Title), " ") }},
	{"year", func(r paper.Reference) string { return strconv.Itoa(r.Year) }},
	{"first author's surname", func(r paper.Reference) string { return paper.ParseName(cmp.Or(r.Authors...)).Surname }},
	{"venue", func(r paper.Reference) string { return strings.Join(text.Words(r.Venue), " ") }},
	{"DOI", func(r paper.Reference) string { return r.DOI }},
}

var afterFirstName = regexp.MustCompile(`[,;&]|\b(?:and|et|und) `)

// firstAuthor takes the first name from a label's list of authors. It does not use the parser, whose mistakes would then cancel out.
func firstAuthor(list string) []string { return afterFirstName.Split(list, 2)[:1] }

type trainParserTask struct {
	Path string `arg:"" help:"Labelled references, as the parse task reads them." type:"path"`
	Out  string `help:"Where the model goes." type:"path" default:"domain/citation/model.bin" placeholder:"FILE"`
}

func (t trainParserTask) Run() error {
	examples, err := readJSONLines[citation.Example](t.Path)
	if err != nil {
		return err
	}
	model, err := citation.Train(examples).MarshalBinary()
	if err != nil {
		return err
	}
	return os.WriteFile(t.Out, model, 0o644)
}
