// Package citesummary sums a work up in the words of the papers that cite it.
package citesummary

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/novelty"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/text"
	"citewatch/domain/text/discourse"
)

// A Remark is a sentence in which a paper cites the work.
type Remark struct {
	Sentence string
	// WorkID, Title, Authors and Date are the citing paper's.
	WorkID  library.WorkID
	Title   string
	Authors []string
	Date    paper.Date
	// Compares and Criticises are judged from the wording alone.
	Compares, Criticises bool
}

const (
	// sentencesRead bounds the work, since each is compared with each.
	sentencesRead   = 150
	remarksShown    = 5
	longestSentence = 2000
)

// citationMarks would make sentences alike for citing alike, whatever they say.
var citationMarks = regexp.MustCompile(`\([^()]*\b\d{4}[a-z]?\b[^()]*\)|\[[^\[\]]*\d[^\[\]]*\]|\pL+ et al\b`)

// citedNumber is a year or a label within a citation's marks.
var citedNumber = regexp.MustCompile(`\d+`)

// Of returns the few citing sentences that best sum up a work, the most typical first. No two come
// from one paper or repeat each other, and they include a comparison and a criticism if there is one.
func Of(ctx context.Context, db postgres.DB, viewer account.UserID, work library.Paper) ([]Remark, error) {
	remarks, err := postgres.All[Remark](ctx, db, `
		SELECT left(sentence, $4) AS sentence, p.work_id, p.title, p.authors, p.date
		FROM citations c JOIN visible_papers($1) p ON p.id = c.paper_id,
		     json_array_elements_text(c.reference->'contexts') WITH ORDINALITY context (sentence, place)
		WHERE c.cited_id = $2 ORDER BY place, p.date DESC, p.id DESC LIMIT $3`, viewer, work.WorkID, sentencesRead, longestSentence)
	if err != nil {
		return nil, fmt.Errorf("read citing sentences: %w", err)
	}
	if len(remarks) == 0 {
		return nil, nil
	}
	statements := make([]string, len(remarks))
	for i, remark := range remarks {
		statements[i] = citationMarks.ReplaceAllString(remark.Sentence, " ")
		remarks[i].Compares = says(discourse.Comparisons, remark.Sentence)
		remarks[i].Criticises = says(discourse.Limitations, remark.Sentence)
	}
	repetitions, err := novelty.Between(ctx, db, append(statements, work.Title+". "+work.Abstract))
	if err != nil {
		return nil, err
	}
	return choose(remarks, repetitions), nil
}

// research names a piece of work, or its authors as the subject of a clause.
var research = regexp.MustCompile(`(?i)\b(?:stud(?:y|ies)|work|papers?|reports?|surveys?|methods?|approach(?:es)?|techniques?|algorithms?|` +
	`analys[ie]s|results|findings|estimates|authors|ours|theirs)\b|\bet al\.? [(\[]`)

// says reports whether a sentence compares or criticises. Its cue must be near a mention of research,
// since most cues are about the subject instead: cells, too, fail and differ.
func says(purpose discourse.Purpose, sentence string) bool {
	const near = 50 // bytes
	reading := purpose.Read(text.Tokens(sentence))
	return reading.Serves() && slices.ContainsFunc(reading.Cues, func(cue discourse.Cue) bool {
		return research.MatchString(sentence[max(0, cue.Start-near):min(len(sentence), cue.End+near)])
	})
}

// choose picks the remarks to show. repetitions says how much each remark repeats each other one. Its last row and
// column are for the work's own title and abstract.
func choose(remarks []Remark, repetitions [][]float64) []Remark {
	typicality, order := make([]float64, len(remarks)), make([]int, len(remarks))
	for i := range remarks {
		typicality[i], order[i] = typicalityOf(i, remarks, repetitions[i]), i
	}
	mostTypicalFirst := func(a, b int) int { return cmp.Or(cmp.Compare(typicality[b], typicality[a]), a-b) }
	slices.SortFunc(order, mostTypicalFirst)

	var chosen []int
	takeBest := func(wanted func(Remark) bool) {
		if at := slices.IndexFunc(order, func(i int) bool {
			return wanted(remarks[i]) && !slices.ContainsFunc(chosen, func(had int) bool {
				return remarks[had].WorkID == remarks[i].WorkID || repetitions[had][i] >= novelty.PassageThreshold
			})
		}); at >= 0 {
			chosen = append(chosen, order[at])
		}
	}
	takeBest(func(r Remark) bool { return r.Criticises })
	takeBest(func(r Remark) bool { return r.Compares })
	for range remarksShown - len(chosen) {
		takeBest(func(Remark) bool { return true })
	}
	slices.SortFunc(chosen, mostTypicalFirst)
	summary := make([]Remark, len(chosen))
	for place, i := range chosen {
		summary[place] = remarks[i]
	}
	return summary
}

// typicalityOf is a remark's likeness to what other papers say and to what the work says of itself.
// A sentence that cites many works at once says less about each.
func typicalityOf(i int, remarks []Remark, likeness []float64) float64 {
	sum := likeness[len(remarks)] / 2
	for j, other := range remarks {
		if other.WorkID != remarks[i].WorkID {
			sum += likeness[j] / float64(len(remarks))
		}
	}
	cited := 0
	for _, marks := range citationMarks.FindAllString(remarks[i].Sentence, -1) {
		cited += len(citedNumber.FindAllString(marks, -1))
	}
	return sum / math.Sqrt(float64(max(cited, 1)))
}
