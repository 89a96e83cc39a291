package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"citewatch/domain/format/pdf"
	"citewatch/domain/paper"
	"citewatch/domain/text"
)

type pdfTask struct {
	Path   string `arg:"" help:"A folder of PDFs with their truth.jsonl." type:"path"`
	Misses bool   `help:"List what was read wrongly."`
	Score  string `help:"Score another program's titles, as lines of file name, tab and title. citewatch is not run." type:"path" placeholder:"FILE"`
}

// pdfTruth is what is known of a file. An empty field is unknown.
type pdfTruth struct {
	File, Title, Abstract string
	Authors               []string
	References            []struct{ Title string }
}

func (t pdfTask) Run(ctx context.Context) error {
	truths, err := readJSONLines[pdfTruth](filepath.Join(t.Path, "truth.jsonl"))
	if err != nil {
		return err
	}
	if t.Score != "" {
		return t.scoreFile(truths)
	}
	// The first read after an installation waits for pdfium to be compiled, which is kept out of the time.
	_, _ = pdf.Read(ctx, []byte("%PDF-"))
	pdftotext, _ := exec.LookPath("pdftotext")

	var score pdfScore
	var ours, theirs time.Duration
	for _, truth := range truths {
		path := filepath.Join(t.Path, truth.File)
		start := time.Now()
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		record, err := pdf.Read(ctx, data)
		ours += time.Since(start)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			warn(fmt.Errorf("%s: %w", truth.File, err))
		}
		// The two take turns file by file, so that other work on the machine slows both alike.
		if pdftotext != "" {
			start := time.Now()
			if err := exec.CommandContext(ctx, pdftotext, path, "-").Run(); err != nil {
				warn(fmt.Errorf("pdftotext %s: %w", truth.File, err))
			}
			theirs += time.Since(start)
		}
		t.printMisses(truth, score.add(record, truth))
	}

	speed := fmt.Sprintf("time\t%.1f s\tno ratio: pdftotext is not installed (it is in poppler-utils)", ours.Seconds())
	if pdftotext != "" {
		speed = fmt.Sprintf("time, in pdftotext's\t%.1f\t%.1f s to %.1f s", ours.Seconds()/theirs.Seconds(), ours.Seconds(), theirs.Seconds())
	}
	return printTable(slices.Concat(score.rows(), []string{speed}, baselineRows(pdfBaselines, t.Path))...)
}

func (t pdfTask) scoreFile(truths []pdfTruth) error {
	titles, err := readAnswers(t.Score)
	if err != nil {
		return err
	}
	var score pdfScore
	for _, truth := range truths {
		t.printMisses(truth, score.addTitle(titles[truth.File], truth.Title))
	}
	return printTable("title right\t" + percentCells(score.titles))
}

func (t pdfTask) printMisses(truth pdfTruth, misses []string) {
	if !t.Misses {
		return
	}
	for _, miss := range misses {
		fmt.Printf("%s: %s\n", truth.File, miss)
	}
}

// A pdfScore adds up the files that have been read. Its add methods return a description of each miss.
type pdfScore struct {
	titles, abstracts tally
	surnames          retrieval
	// A known reference counts in references if its title was parsed, and in entries if it is at least in an entry's text.
	references, entries tally
}

func (s *pdfScore) rows() []string {
	return []string{
		"\tcitewatch\tfrom",
		"title right\t" + percentCells(s.titles),
		fmt.Sprintf("authors' surnames, F1\t%.3f\t%d right, %d read, %d known", s.surnames.f1(), s.surnames.right, s.surnames.answered, s.surnames.labelled),
		fmt.Sprintf("abstracts with %d%% of their words in common\t%s", abstractPercent, percentCells(s.abstracts)),
		"known references found with their title\t" + percentCells(s.references),
		"  or with the title in an entry's text\t" + percentCells(s.entries),
	}
}

func percentCells(t tally) string {
	return fmt.Sprintf("%.1f%%\t%d of %d", 100*t.share(), t.right, t.known)
}

func (s *pdfScore) add(record paper.Record, truth pdfTruth) []string {
	return slices.Concat(s.addTitle(record.Title, truth.Title), s.addAuthors(record.Authors, truth.Authors),
		s.addAbstract(record.Abstract, truth.Abstract), s.addReferences(record.References, truth))
}

func (s *pdfScore) addTitle(read, known string) []string {
	if known == "" {
		return nil
	}
	right := folded(read) == folded(known)
	s.titles.count(right)
	if right {
		return nil
	}
	return []string{fmt.Sprintf("title %q, not %q", read, known)}
}

func (s *pdfScore) addAuthors(read, known []string) []string {
	if len(known) == 0 {
		return nil
	}
	right := inCommon(surnamesOf(read), surnamesOf(known))
	s.surnames.right += right
	s.surnames.answered += len(read)
	s.surnames.labelled += len(known)
	if right == max(len(read), len(known)) {
		return nil
	}
	return []string{fmt.Sprintf("authors %q, not %q", read, known)}
}

// abstractPercent is how many of its words an abstract must share with the known one, since metadata and print differ a little.
const abstractPercent = 90

func (s *pdfScore) addAbstract(read, known string) []string {
	readWords, knownWords := text.Words(read), text.Words(known)
	if len(knownWords) == 0 {
		return nil
	}
	shared := inCommon(readWords, knownWords)
	// The longer of the two counts, so that reading too much is a miss as well.
	right := 100*shared >= abstractPercent*max(len(readWords), len(knownWords))
	s.abstracts.count(right)
	if right {
		return nil
	}
	return []string{fmt.Sprintf("abstract of %d words, with %d of the known %d", len(readWords), shared, len(knownWords))}
}

func (s *pdfScore) addReferences(read []paper.Reference, truth pdfTruth) (misses []string) {
	var titles, entries []string
	for _, ref := range read {
		titles, entries = append(titles, folded(ref.Title)), append(entries, folded(ref.Raw))
	}
	for _, ref := range truth.References {
		title := folded(ref.Title)
		if title == "" {
			continue
		}
		entry := slices.IndexFunc(entries, func(entry string) bool { return strings.Contains(entry, title) })
		listed, parsed := entry >= 0, slices.Contains(titles, title)
		s.entries.count(listed)
		s.references.count(parsed)
		switch {
		case parsed:
		case listed:
			misses = append(misses, fmt.Sprintf("reference titled %q, not %q", read[entry].Title, ref.Title))
		default:
			misses = append(misses, fmt.Sprintf("no reference with %q", ref.Title))
		}
	}
	return misses
}

// folded leaves out case, accents, punctuation and spaces, in which print and metadata differ.
func folded(s string) string { return strings.Join(text.Words(s), "") }

func surnamesOf(authors []string) []string {
	surnames := make([]string, len(authors))
	for i, author := range authors {
		surnames[i] = paper.ParseName(author).Surname
	}
	return surnames
}

// inCommon counts the items that two lists share. One that is repeated counts as often as both have it.
func inCommon(a, b []string) int {
	unpaired := map[string]int{}
	for _, item := range a {
		unpaired[item]++
	}
	paired := 0
	for _, item := range b {
		if unpaired[item] > 0 {
			unpaired[item]--
			paired++
		}
	}
	return paired
}
