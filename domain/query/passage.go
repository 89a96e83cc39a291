package query

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"citewatch/domain/text"
	"citewatch/domain/text/discourse"
)

// windowWords is how many words a window has on either side of its term, at most.
const windowWords = 35

// continuingWords open a sentence that goes on about the subject of the one before.
var continuingWords = []string{"however", "but", "yet", "nevertheless", "unfortunately", "despite", "it", "its", "they", "their", "these", "such"}

// A term is a place at which a section has one of the topic's phrases.
type term struct {
	span
	phrase int
}

// A window is the words around a term, which are judged together for a purpose.
type window struct {
	section Section
	// sentences holds the window's words, which fill it unless it is very long.
	sentences, words span
	terms            []term
	reading          discourse.Reading
	score            float64
}

// bestPassage returns the window around the topic's phrases that best serves the purpose, or nothing if none has a cue of it.
func (p Purposed) bestPassage(d *Document, topic []Phrase) []Evidence {
	var windows []window
	for _, s := range []Section{Title, Abstract, Body} {
		windows = append(windows, d.windows(s, topic, p.Purpose)...)
	}
	if len(windows) == 0 {
		return nil
	}
	slices.SortStableFunc(windows, func(a, b window) int { return cmp.Compare(b.score, a.score) })
	// Each further window counts half as much, or a long text would win by its length.
	aptness := 0.0
	for i, w := range windows {
		aptness += w.score / math.Exp2(float64(i+1))
	}
	// The title is shown anyway, so it is quoted only for want of another window.
	best := windows[max(0, slices.IndexFunc(windows, func(w window) bool { return w.section != Title }))]
	return []Evidence{best.evidence(d.section(best.section).text, p.Purpose, aptness)}
}

// windows returns those in a section that have a cue of the purpose. No term is counted in two.
func (d *Document) windows(s Section, topic []Phrase, purpose discourse.Purpose) []window {
	var terms []term
	for i, phrase := range topic {
		phrase.In = Anywhere // whatever section made the paper a match, any may speak to the purpose
		for _, r := range phrase.runs(d, s) {
			terms = append(terms, term{d.section(s).spanOf(r), i})
		}
	}
	slices.SortFunc(terms, func(a, b term) int { return inTextOrder(a.span, b.span) })

	section := d.section(s)
	var windows []window
	for len(terms) > 0 {
		w := window{section: s, sentences: section.sentencesAround(terms[0].span)}
		first := max(section.tokenAt(w.sentences.start), section.tokenAt(terms[0].start)-windowWords)
		tokens := section.tokens[first:min(section.tokenAt(w.sentences.end), section.tokenAt(terms[0].end)+windowWords)]
		w.words = span{tokens[0].Start, tokens[len(tokens)-1].End}
		held := 1
		for held < len(terms) && terms[held].end <= w.words.end {
			held++
		}
		w.terms, terms = terms[:held], terms[held:]
		if w.reading = purpose.Read(tokens); len(w.reading.Cues) > 0 {
			w.score = w.topicality(len(topic)) * w.reading.Likelihood
			windows = append(windows, w)
		}
	}
	return windows
}

// tokenAt returns the place of the first token that does not start before an offset.
func (a *analysed) tokenAt(offset int) int {
	at, _ := slices.BinarySearchFunc(a.tokens, offset, func(t text.Token, offset int) int { return t.Start - offset })
	return at
}

// sentencesAround returns the sentence that has a term, with the next one if that goes on about it.
func (a *analysed) sentencesAround(t span) span {
	const longest = 1000 // bytes that are read on either side
	at := max(0, t.start-longest)
	at += strings.LastIndexByte(a.text[at:t.start], '\n') + 1
	rest, _, _ := strings.Cut(a.text[t.end:min(len(a.text), t.end+longest)], "\n")
	around := t
	for _, sentence := range text.Sentences(a.text[at : t.end+len(rest)]) {
		start := at + strings.Index(a.text[at:], sentence)
		at = start + len(sentence)
		if start <= t.start {
			around.start = start
		}
		first := a.tokenAt(start)
		continuesSubject := first < len(a.tokens) && slices.Contains(continuingWords, a.tokens[first].Word)
		if start < t.end || continuesSubject {
			around.end = max(at, t.end)
		}
		if start >= t.end {
			break
		}
	}
	return around
}

// topicality grows, up to 1, with the share of the topic's phrases that the window holds,
// and with how close they are to each other and to a cue.
func (w window) topicality(phrases int) float64 {
	const halvingGap = 150 // bytes, or some 25 words
	gapBetween := func(a, b span) int { return max(0, a.start-b.end, b.start-a.end) }
	distinct, tightest := 0, math.MaxInt
	for _, cue := range w.reading.Cues {
		nearest := map[int]int{}
		for _, t := range w.terms {
			gap := gapBetween(t.span, span{cue.Start, cue.End})
			if known, ok := nearest[t.phrase]; !ok || gap < known {
				nearest[t.phrase] = gap
			}
		}
		distinct, tightest = len(nearest), min(tightest, slices.Max(slices.Collect(maps.Values(nearest))))
	}
	share := float64(distinct) / float64(phrases)
	return share * share / (1 + float64(tightest)/halvingGap)
}

func (w window) evidence(source string, purpose discourse.Purpose, aptness float64) Evidence {
	var terms, cues []span
	for _, t := range w.terms {
		terms = append(terms, t.span)
	}
	for _, cue := range w.reading.Cues {
		cues = append(cues, span{cue.Start, cue.End})
	}
	shown, opening, closing := w.sentences, "", ""
	if len(text.Words(source[shown.start:w.words.start])) > 0 {
		shown.start, opening = w.words.start, "…"
	}
	if len(text.Words(source[w.words.end:shown.end])) > 0 {
		shown.end, closing = w.words.end, "…"
	}
	marks := slices.SortedFunc(slices.Values(slices.Concat(terms, cues)), inTextOrder)
	return Evidence{Section: w.section.String(), Words: spellings(source, terms),
		Quote: marked(source, shown, marks, opening, closing), Purpose: purpose, Aptness: aptness}
}
