package words

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"citewatch/domain/inbox"
	"citewatch/domain/profile"
	"citewatch/domain/query"
	"citewatch/domain/relevance"
	"citewatch/domain/text"
)

// A Why is one reason as a reader gets it.
type Why struct {
	Sentence Sentence
	// Short is the same in a few words. Only the reasons of an alert have it.
	Short Sentence
	// Shared is set if the reason names a work or a page. It can stand over several papers, each with only its Own part.
	Shared, Own Sentence
	// Quote is the passage behind the reason, if there is one beyond the title.
	Quote query.Quote
	// InAbstract is set if the quote is from the abstract.
	InAbstract bool
	Likeness   *inbox.Likeness
	// More is the address of the reasons that this one stands for, if it is only their count.
	More string
	// leadsIn is set if the sentence is not complete without the quote.
	leadsIn bool
	// hint names the kind of reason, for a line that has room for only one in full.
	hint string
	// cited is set for a citation, and isRepeat for the remark that a paper repeats another.
	cited    *profile.Explanation
	isRepeat bool
	voice    voice
	// nearest is what a suggestion is close to, without its name.
	nearest string
}

// Reasons says why an alert is there. Reasons that read alike, as from two profiles, are given once.
func Reasons(a inbox.Alert) []Why {
	var whys []Why
	said := map[string]bool{}
	for _, reason := range a.Reasons {
		why := explain(reason)
		// The works are part of it, since two may have one title.
		if key := fmt.Sprintf("%#v", why.Sentence); !said[key] {
			why.Sentence = why.Sentence.short()
			if why.voice, why.hint = voiceOf(reason), kindHint(reason); why.Short == nil {
				why.Short = why.Sentence.brief()
			}
			whys, said[key] = append(whys, why), true
		}
	}
	if a.Repeats != nil {
		whys = append(whys, repeated(*a.Repeats, a.NewSentences))
	}
	return whys
}

func explain(r inbox.Reason) Why {
	v := voiceOf(r)
	switch r.Kind {
	case inbox.Colleague:
		return Why{Sentence: Sentence{plain("Sent to you by " + cmp.Or(r.Sender, "a former member"))}}
	case profile.Keywords:
		if r.AtPubMed {
			return Why{Sentence: Sentence{plain("Found at PubMed by " + v.whose + " search "), {Text: r.Query, Key: true}}}
		}
		return Matched(r.Evidence)
	case profile.Citation, profile.Citers:
		return cites(r)
	case profile.URL:
		sentence := Sentence{plain("New on "), titled(cmp.Or(r.Title, r.URL), 0), plain(", which " + v.watches)}
		return Why{Sentence: sentence, Shared: sentence}
	case profile.Author:
		return Why{Sentence: append(Sentence{plain("By ")}, v.followed(r.Author, r.Doubtful)...)}
	}
	return suggested(r)
}

func suggested(r inbox.Reason) Why {
	switch {
	case r.Itself == relevance.Liked && likedByLab(r):
		return Why{Sentence: Sentence{plain("The lab asked for more like this one")}}
	case r.Itself == relevance.Liked:
		return Why{Sentence: Sentence{plain("You asked for more like this one")}}
	case r.Itself == relevance.Saved:
		return Why{Sentence: Sentence{plain("You saved this one")}}
	}
	why := Why{Likeness: r.Likeness, nearest: "one of " + voiceOf(r).whose + " papers"}
	if r.Nearest == relevance.Description {
		why.nearest = nearestExample(r)
	}
	seed := Sentence{plain(" " + nearestExample(r) + " "), titled(r.Title, r.Work)}
	if r.Relayed && r.Title == "" {
		seed = Sentence{plain(" " + unshared)}
	}
	why.Sentence, why.Shared = slices.Concat(Sentence{plain(closeness(r.Likeness))}, seed), slices.Concat(Sentence{plain("Close to")}, seed)
	why.Short = why.Sentence.brief()
	if common := inCommon(r.Likeness); common != "" {
		why.Sentence, why.Own = append(why.Sentence, plain(": "+common)), Sentence{plain(strings.TrimSuffix(AsSentence(common), "."))}
	}
	return why
}

// likedByLab holds where a rating may be another member's.
func likedByLab(r inbox.Reason) bool { return r.Relayed || r.Shared }

// ByAuthor says that a paper is by someone whom the user follows.
func ByAuthor(name string, doubtful bool) Why {
	return explain(inbox.Reason{Explanation: profile.Explanation{Kind: profile.Author, Author: name, Doubtful: doubtful}})
}

func (v voice) followed(name string, doubtful bool) Sentence {
	if doubtful {
		return Sentence{{Text: name, Key: true}, plain(" (doubtful: this may be a namesake of the person " + v.follows + ")")}
	}
	return Sentence{{Text: name, Key: true}, plain(", whom " + v.follows)}
}

const selfCitation = " (a self-citation)"

func cites(r inbox.Reason) Why {
	e := r.Explanation
	why := Why{Sentence: Sentence{plain("Cites "), titled(e.Title, e.Work)}, cited: &e}
	if e.Title == "" {
		why.Sentence = Sentence{plain("Cites a paper")}
	}
	if e.Title == "" && e.Author == "" && r.Relayed {
		why.Sentence = Sentence{plain("Cites " + unshared)}
	}
	if e.Author != "" {
		why.Sentence = slices.Concat(why.Sentence, Sentence{plain(" by ")}, voiceOf(r).followed(e.Author, e.Doubtful))
	}
	if e.Title != "" {
		why.Shared = slices.Clip(why.Sentence)
	}
	if e.SelfCitation {
		why.Sentence, why.Own = append(slices.Clip(why.Sentence), plain(selfCitation)), Sentence{plain("A self-citation")}
	}
	if e.Sentence != "" {
		why.Quote = Passage(e.Sentence)
	}
	return why
}

// Passage quotes a sentence of a paper.
func Passage(sentence string) query.Quote {
	return query.Quote{{Text: text.Shorten(sentence, PassageLength)}}
}

// Matched says which words a query found, and where.
func Matched(evidence []query.Evidence) Why {
	const wordsShown = 4
	why := Why{Sentence: Sentence{plain("Has ")}}
	var said []string
	for _, e := range evidence {
		if e.Purpose != "" {
			why.Sentence = append(why.Sentence, plain("; on "+e.Purpose.Label()+", the "+e.Section+" says"))
			why.Quote, why.InAbstract, why.leadsIn = e.Quote, e.Section == query.Abstract.String(), true
			continue
		}
		// A word that is in the title need not be named again for the abstract.
		fresh := slices.DeleteFunc(slices.Clone(e.Words), func(word string) bool {
			stems := stemsOf(word)
			known := slices.Contains(said, stems)
			said = append(said, stems)
			return known
		})
		if why.Quote == nil && len(fresh) > 0 && (e.Section == query.Abstract.String() || e.Section == query.Body.String()) {
			why.Quote, why.InAbstract = e.Quote, e.Section == query.Abstract.String()
		}
		for i, word := range fresh[:min(len(fresh), wordsShown)] {
			if i > 0 {
				why.Sentence = append(why.Sentence, plain(", "))
			} else if len(why.Sentence) > 1 {
				why.Sentence = append(why.Sentence, plain(" and "))
			}
			why.Sentence = append(why.Sentence, Piece{Text: word, Key: true})
		}
		if len(fresh) > 0 {
			why.Sentence = append(why.Sentence, plain(" in the "+e.Section))
		}
	}
	why.Sentence = why.Sentence.short()
	return why
}

func stemsOf(phrase string) (stems string) {
	for _, token := range text.Tokens(phrase) {
		stems += token.Stem + " "
	}
	return stems
}

func closeness(l *inbox.Likeness) string {
	// These only choose the wording. A score must be high in itself, and well above what the profile asks for.
	const highScore, wellAbove, highCCIDF = 0.2, 1.5, 2
	veryClose := l.Score >= max(highScore, wellAbove*l.Threshold)
	if l.Method == relevance.Classic {
		veryClose = l.TFIDF >= highScore || l.CCIDF >= highCCIDF
	}
	if veryClose {
		return "Very close to"
	}
	return "Close to"
}

func nearestExample(r inbox.Reason) string {
	switch {
	case r.Nearest == relevance.Liked && likedByLab(r):
		return "a paper that the lab liked,"
	case r.Nearest == relevance.Liked:
		return "a paper you liked,"
	case r.Nearest == relevance.Saved:
		return "a paper you saved,"
	case r.Nearest == relevance.Description:
		return voiceOf(r).whose + " description"
	}
	return voiceOf(r).whose + " seed"
}

func inCommon(l *inbox.Likeness) string {
	var parts []string
	if len(l.Terms) > 0 {
		parts = append(parts, "both mention "+QuotedList(l.Terms))
	}
	if l.SharedReferences > 0 {
		parts = append(parts, "they share "+Count(l.SharedReferences, "reference"))
	}
	if l.Cites {
		parts = append(parts, "this one cites it")
	}
	if l.SharesAuthor {
		parts = append(parts, "they share an author")
	}
	if len(parts) == 0 && l.Meaning > 0 {
		return "a similar subject, in other words"
	}
	if len(parts) == 0 && l.Neighbours > 0 {
		return "the papers most like this one fit the profile"
	}
	return strings.Join(parts, "; ")
}

// Rating is what the button or link for a rating says.
func Rating(r relevance.Rating) string {
	if r == relevance.NotForMe {
		return "Not for me"
	}
	return "More like this"
}
