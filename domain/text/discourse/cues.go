package discourse

import (
	_ "embed" // for the cues
	"strconv"
	"strings"
	"sync"

	"citewatch/domain/text"
)

//go:embed cues.txt
var cuesFile string

// minCueWeight is the prior weight from which a family's phrases announce a purpose by themselves.
const minCueWeight = 1.5

// A family is a group of phrases that say much the same, so that what is learned of one holds for the others.
type family struct {
	feature string
	priors  map[Purpose]float64
}

// A Cue is a place in a passage that has one of a family's phrases.
type Cue struct {
	Start, End int // byte offsets, as in the passage's tokens
	family     *family
}

type phrase struct {
	words  []string
	family *family
}

// A lexicon files each phrase under its opening letters.
type lexicon struct {
	families []*family
	phrases  map[string][]phrase
}

func opening(word string) string { return word[:min(len(word), 3)] }

var cueLexicon = sync.OnceValue(func() lexicon {
	l := lexicon{phrases: map[string][]phrase{}}
	for line := range strings.Lines(cuesFile) {
		switch {
		case strings.TrimSpace(line) == "", line[0] == '#':
		case line[0] == '[':
			l.families = append(l.families, parseFamily(strings.Fields(line)))
		default:
			for spelled := range strings.SplitSeq(line, ",") {
				words := strings.Fields(spelled)
				l.phrases[opening(words[0])] = append(l.phrases[opening(words[0])], phrase{words, l.families[len(l.families)-1]})
			}
		}
	}
	return l
})

func parseFamily(heading []string) *family {
	f := &family{feature: heading[0], priors: map[Purpose]float64{}}
	for _, prior := range heading[1:] {
		purpose, weight, _ := strings.Cut(prior, "=")
		f.priors[Purpose(purpose)] = builtInNumber(weight)
	}
	return f
}

func builtInNumber(spelled string) float64 {
	number, err := strconv.ParseFloat(spelled, 64)
	if err != nil {
		panic(err) // the binary was built from a broken file
	}
	return number
}

func cuesIn(passage []text.Token) []Cue {
	var cues []Cue
	for i, token := range passage {
		for _, p := range cueLexicon().phrases[opening(token.Word)] {
			if p.opens(passage[i:]) {
				cues = append(cues, Cue{token.Start, passage[i+len(p.words)-1].End, p.family})
			}
		}
	}
	return cues
}

func (p phrase) opens(tokens []text.Token) bool {
	if len(tokens) < len(p.words) {
		return false
	}
	for i, word := range p.words {
		stub, isPrefix := strings.CutSuffix(word, "*")
		if matches := tokens[i].Word == word || isPrefix && strings.HasPrefix(tokens[i].Word, stub); !matches {
			return false
		}
	}
	return true
}
