package novelty_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/novelty"
	"citewatch/domain/paper"
	"citewatch/domain/textmodel/textmodeltest"
	"citewatch/testdata/slowtest"
)

// babble invents abstracts from a vocabulary as skewed as a language's. Every other one
// is an earlier one with anything from none to all of its words replaced.
func babble(count int) []paper.Record {
	random := rand.New(rand.NewPCG(1, 2))
	vocabulary := rand.NewZipf(random, 1.1, 8, 4000)
	var abstracts [][]string
	var records []paper.Record
	for i := range count {
		words, replaced := make([]string, 60), 1.0
		if i%2 == 1 {
			words, replaced = slices.Clone(abstracts[random.IntN(i)]), random.Float64()
		}
		for at := range words {
			if random.Float64() < replaced {
				words[at] = fmt.Sprint("W", vocabulary.Uint64())
			}
		}
		abstract := ""
		for sentence := range slices.Chunk(words, 12) {
			abstract += strings.Join(sentence, " ") + ". "
		}
		abstracts, records = append(abstracts, words), append(records, record(fmt.Sprint("babble", i), abstract))
	}
	return records
}

func TestTheShortcutsHoldBackWhatBruteForceWould(t *testing.T) {
	c := newClinic(t)
	records := babble(70)
	c.History(records...)
	c.compareWithBruteForce(records)
}

// retell invents abstracts in two dialects that share no word. Every other one is an earlier one in
// the second dialect, with up to a fifth of its words replaced. The synonyms translate between the two.
func retell(count int) (records []paper.Record, synonyms [][]string) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 1000 {
		synonyms = append(synonyms, []string{fmt.Sprint("w", i), fmt.Sprint("v", i)})
	}
	var abstracts [][]int
	for i := range count {
		words, replaced := make([]int, 40), 1.0
		if i%2 == 1 {
			words, replaced = slices.Clone(abstracts[random.IntN(i)]), random.Float64()/5
		}
		abstract := ""
		for at := range words {
			if random.Float64() < replaced {
				words[at] = random.IntN(len(synonyms))
			}
			abstract += "the " + synonyms[words[at]][i%2] + " "
		}
		abstracts, records = append(abstracts, words), append(records, record(fmt.Sprint(1000+i), abstract))
	}
	return records, synonyms
}

func TestTheShortcutsFindTheParaphrasesThatBruteForceWould(t *testing.T) {
	slowtest.Mark(t)
	c := newClinic(t)
	records, synonyms := retell(70)
	c.History(records...)
	c.encode(textmodeltest.Write(t, synonyms...))
	c.compareWithBruteForce(records)
}

// compareWithBruteForce suggests the records to a reader at each level.
func (c clinic) compareWithBruteForce(records []paper.Record) {
	t := c.t
	t.Helper()
	for _, level := range []novelty.Level{novelty.RepeatsOnly, novelty.Strict} {
		reader := c.withReader(string(level)+"@example.org", "trial")
		c.Must(novelty.SetLevel(t.Context(), c.Pool, reader.user.ID, level))
		var findings []inbox.Finding
		for _, r := range records {
			findings = append(findings, reader.suggestion(r.Title))
		}
		slices.SortFunc(findings, func(a, b inbox.Finding) int { return int(a.WorkID - b.WorkID) })
		for batch := range slices.Chunk(findings, 25) {
			reader.find(batch...)
		}

		alerts := map[library.WorkID]inbox.Alert{}
		for _, a := range c.Alerts(reader.user) {
			alerts[a.WorkID] = a
		}
		history, held := []library.PaperID{library.PaperID(c.work("trial"))}, 0
		for _, f := range findings {
			got := alerts[f.WorkID]
			want, err := novelty.ScoreOf(t.Context(), c.Pool, got.ID, history)
			c.Must(err)
			switch point := (novelty.Point{Level: level}); {
			case point.Repeats(want) != (got.Status == inbox.Held):
				t.Errorf("%s: %s is %s, but scores %+v", level, got.Title, got.Status, want)
			case got.Status != inbox.Held:
				history = append(history, got.ID)
			case got.Repeats.ID != point.Repeated(want) || math.Abs(got.Repetition-c.number(`repetition(%d, %d)`, got.ID, got.Repeats.ID)) > 1e-9:
				t.Errorf("%s: %s repeats %d by %v, but scores %+v", level, got.Title, got.Repeats.ID, got.Repetition, want)
			default:
				held++
			}
		}
		if held < 10 || len(history) < 10 {
			t.Errorf("%s: %d held and %d sent are too few to tell", level, held, len(history))
		}
	}
}
