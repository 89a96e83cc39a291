package words

import (
	"slices"
	"strings"

	"citewatch/domain/inbox"
	"citewatch/domain/profile"
	"citewatch/domain/text"
)

func kindHint(r inbox.Reason) string {
	v := voiceOf(r)
	switch r.Kind {
	case profile.Keywords:
		return "matches " + v.whose + " keywords"
	case profile.Seed:
		return "suggested"
	case profile.URL:
		return "on a page that " + v.watches
	case profile.Author:
		return "by someone " + v.follows
	case profile.Citation:
		return "cites a paper that " + v.tracks
	case profile.Citers:
		return "cites someone " + v.follows
	case inbox.Colleague:
		return "sent by a colleague"
	default:
		return ""
	}
}

// brief returns a sentence with its titles cut to what it takes to recognise them.
func (s Sentence) brief() Sentence {
	const titleLength = 60
	cut := slices.Clone(s)
	for i, piece := range cut {
		if piece.Title {
			cut[i].Text = text.Shorten(piece.Text, titleLength)
		}
	}
	return cut
}

// Folded returns reasons in which several citations have become one that counts them.
func Folded(whys []Why) (folded []Why) {
	// The tracked papers count together, and so do the papers of each followed author. A lab's count apart from the user's own.
	type group struct {
		author string
		voice
	}
	citations := map[group][]Why{}
	for _, why := range whys {
		if why.cited != nil {
			citations[group{why.cited.Author, why.voice}] = append(citations[group{why.cited.Author, why.voice}], why)
		}
	}
	for _, why := range whys {
		if why.cited == nil {
			folded = append(folded, why)
		} else if together := citations[group{why.cited.Author, why.voice}]; together[0].cited == why.cited {
			folded = append(folded, countedCitations(together))
		}
	}
	return folded
}

// countedCitations makes one reason of several. It keeps the first citing sentence that there is.
func countedCitations(citations []Why) Why {
	if len(citations) == 1 {
		return citations[0]
	}
	first, v := citations[0].cited, citations[0].voice
	why := Why{Sentence: Sentence{plain("Cites " + Number(len(citations)) + " of " + v.whose + " papers")}}
	if first.Kind == profile.Citers {
		why.Sentence = append(Sentence{plain("Cites " + Count(len(citations), "paper") + " by ")}, v.followed(first.Author, first.Doubtful)...)
	}
	if slices.ContainsFunc(citations, func(w Why) bool { return w.cited.SelfCitation }) {
		why.Sentence = append(why.Sentence, plain(selfCitation))
	}
	if at := slices.IndexFunc(citations, func(w Why) bool { return w.Quote != nil }); at >= 0 {
		why.Quote = citations[at].Quote
	}
	why.Short, why.hint = why.Sentence, "c"+strings.TrimPrefix(why.Sentence.Unmarked(), "C")
	return why
}

// Headline says in one line why an alert is there: its strongest reason, the kinds of its others, and whether it is a repeat.
// A hit goes before a suggestion, since it says more in few words.
// It is nil for reasons that are not an alert's.
func Headline(whys []Why) Sentence {
	if len(whys) == 0 || whys[0].Short == nil {
		return nil
	}
	reasons := Folded(whys)
	if hit := slices.IndexFunc(reasons, func(w Why) bool { return w.Likeness == nil && !w.isRepeat }); hit > 0 {
		reasons[0], reasons[hit] = reasons[hit], reasons[0]
	}
	return Line(reasons)
}

// Line is Headline for reasons that are folded already. The first need have no Short, if a heading says it.
func Line(reasons []Why) (line Sentence) {
	var parts []Sentence
	if last := len(reasons) - 1; reasons[last].isRepeat {
		parts, reasons = append(parts, reasons[last].Short), reasons[:last]
	}
	if reasons[0].Short != nil {
		parts = append(parts, reasons[0].Short)
	}
	hinted := map[string]bool{reasons[0].hint: true}
	for _, other := range reasons[1:] {
		if !hinted[other.hint] {
			parts, hinted[other.hint] = append(parts, Sentence{plain(other.hint)}), true
		}
	}
	for i, part := range parts {
		if i > 0 {
			line = append(line, plain(" · "))
		}
		line = append(line, part...)
	}
	return line
}

// Unnamed is the reason for a suggestion without the name of its seed, for where that has been given.
func (w Why) Unnamed() Sentence {
	return Sentence{plain(strings.TrimSuffix(closeness(w.Likeness)+" "+w.nearest+": "+inCommon(w.Likeness), ": "))}
}
