package query

import (
	"slices"
	"strings"
)

// A Quote is a passage in which some stretches are marked.
type Quote []Stretch

// A Stretch is a run of a Quote.
type Stretch struct {
	Text   string `json:"text"`
	Marked bool   `json:"marked,omitempty"`
}

// A quote has about quoteBytes, of which up to quoteLeadBytes come before its first match.
const quoteBytes, quoteLeadBytes = 240, 90

// quote picks the passage that shows the most different matching words.
func quote(source string, spans []span) Quote {
	var shown []span
	most := 0
	for first := range spans {
		last := first
		for last+1 < len(spans) && spans[last+1].end-spans[first].start <= quoteBytes-quoteLeadBytes {
			last++
		}
		if variety := len(spellings(source, spans[first:last+1])); variety > most {
			shown, most = spans[first:last+1], variety
		}
	}
	from, opening := quoteStart(source, shown[0].start)
	to, closing := quoteEnd(source, from, shown[len(shown)-1].end)
	return marked(source, span{from, to}, spans, opening, closing)
}

// marked quotes a passage with the spans, which are in order, standing out.
func marked(source string, passage span, spans []span, opening, closing string) Quote {
	from, to := passage.start, passage.end
	q := Quote{{Text: opening}}
	add := func(end int, marked bool) {
		q = append(q, Stretch{Text: strings.ReplaceAll(source[from:end], "\n", " "), Marked: marked})
		from = end
	}
	for _, s := range spans {
		if s.start >= from && s.end <= to {
			add(s.start, false)
			add(s.end, true)
		}
	}
	add(to, false)
	return slices.DeleteFunc(append(q, Stretch{Text: closing}), func(s Stretch) bool { return s.Text == "" })
}

// quoteStart goes back from a match to the start of its sentence, if that is near.
func quoteStart(source string, match int) (from int, ellipsis string) {
	from = max(0, match-quoteLeadBytes)
	lead := source[from:match]
	if stop := max(strings.LastIndex(lead, ". ")+1, strings.LastIndex(lead, "\n")); stop > 0 {
		return from + stop + 1, ""
	}
	if from == 0 {
		return 0, ""
	}
	if space := strings.IndexByte(lead, ' '); space >= 0 {
		return from + space + 1, "…"
	}
	return match, "…"
}

// quoteEnd goes on from the last match to the end of a sentence, if that is near.
func quoteEnd(source string, from, match int) (to int, ellipsis string) {
	to = max(match, from+quoteBytes)
	tail := source[match:min(to, len(source))]
	if paragraph := strings.IndexByte(tail, '\n'); paragraph >= 0 {
		return match + paragraph, ""
	}
	if to >= len(source) {
		return len(source), ""
	}
	if stop := strings.LastIndex(tail, ". "); stop >= 0 {
		return match + stop + 1, ""
	}
	return match + max(0, strings.LastIndexByte(tail, ' ')), "…"
}

// String returns the passage without its marks.
func (q Quote) String() string {
	var passage strings.Builder
	for _, stretch := range q {
		passage.WriteString(stretch.Text)
	}
	return passage.String()
}
