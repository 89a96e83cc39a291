package views

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/person"
	"citewatch/domain/profile"
	"citewatch/domain/relevance"
	"citewatch/domain/search"
	"citewatch/views/route"
	"citewatch/views/words"
)

// An Entry is a paper in a list, with why it is there.
type Entry struct {
	library.Paper
	whys   []words.Why
	status inbox.Status
	rating *Rating // nil where no profile could learn from it
	// authorship is set if it is here because of a followed name.
	authorship *authorship
	// isAlert is set if it was found for the user, and isRepeat if it rewords a paper that they have.
	isAlert, isRepeat bool
	// remarks are what colleagues have written about it.
	remarks []remark
	// selectable is set in a list that has a selection form.
	selectable bool
	// back, if set, is where its buttons return to without JavaScript.
	back string
}

// A remark has no author where the paper's reason names them.
type remark struct{ author, text string }

func sentRemarks(a inbox.Alert) (remarks []remark) {
	for _, note := range a.SentNotes() {
		remarks = append(remarks, remark{text: note})
	}
	return remarks
}

func workAnchor(work library.WorkID) string { return "work-" + id(work) }

func (e Entry) backAddress(ctx context.Context) string {
	return cmp.Or(e.back, returnAddress(ctx)+"#"+workAnchor(e.WorkID))
}

// keepingPlace has each entry's buttons return to the entry above, which is still there if their own has left the list.
func keepingPlace(ctx context.Context, list []Entry) []Entry {
	list = slices.Clone(list)
	for i := range list {
		if list[i].back = returnAddress(ctx); i > 0 {
			list[i].back += "#" + workAnchor(list[i-1].WorkID)
		} else if len(list) > 1 {
			list[i].back = route.WithMore(list[i].back, StartParameter, id(list[1].WorkID))
		}
	}
	return list
}

// PaperEntries lists papers that need no reason.
func PaperEntries(papers []library.Paper) []Entry {
	return entries(papers, func(p library.Paper) Entry { return Entry{Paper: p} })
}

// ResultEntries lists what a search found.
func ResultEntries(results []search.Result) []Entry {
	return entries(results, func(r search.Result) Entry {
		if len(r.Evidence) == 0 { // a cited work may be shown in other words than it was found by
			return Entry{Paper: r.Paper}
		}
		return Entry{Paper: r.Paper, whys: []words.Why{words.Matched(r.Evidence)}}
	})
}

// NeighbourEntries lists related papers with their degree of likeness.
func NeighbourEntries(neighbours []relevance.Neighbour) []Entry {
	return entries(neighbours, func(n relevance.Neighbour) Entry {
		likeness := fmt.Sprintf("%.0f%% alike in wording", 100*n.Score.TFIDF)
		if n.Score.Meaning > 0 {
			likeness += fmt.Sprintf(" and %.0f%% in meaning", 100*n.Score.Meaning)
		}
		if n.Score.CCIDF > 0 {
			likeness += ", with shared references"
		}
		scores := &inbox.Likeness{TFIDF: n.Score.TFIDF, CCIDF: n.Score.CCIDF}
		return Entry{Paper: n.Paper, whys: []words.Why{{Sentence: words.Sentence{{Text: likeness}}, Likeness: scores}}}
	})
}

// DescribedEntries lists the papers that are closest to a description, with the words of it that they have.
func DescribedEntries(closest []relevance.Candidate) []Entry {
	return entries(closest, func(c relevance.Candidate) Entry {
		const shown = 5
		why := "On a similar subject, in other words"
		if shared := relevance.SpellingOf(c.Record()).Words(c.Verdict.Stems, shown); len(shared) > 0 {
			why = "Mentions " + words.QuotedList(shared)
		}
		return Entry{Paper: c.Paper, whys: plainReason(why)}
	})
}

// AttributedEntries lists papers under a followed name. They can be judged once the interest has been saved.
func AttributedEntries(interest profile.Interest, attributions []profile.Attribution, papers map[library.WorkID]library.Paper) []Entry {
	return entries(attributions, func(a profile.Attribution) Entry {
		e, doubtful := Entry{Paper: papers[a.WorkID]}, a.Authorship == person.Doubtful
		if doubtful {
			e.whys = []words.Why{words.ByAuthor(a.Printed, doubtful)}
		}
		if interest.ID != 0 {
			e.authorship = &authorship{a.WorkID, interest.Value, doubtful}
		}
		return e
	})
}

// EarlierEntries lists what a profile would have found. They are in none of the user's lists, so a rating has to name the profile.
func EarlierEntries(of profile.ID, earlier []inbox.Alert) []Entry {
	return entries(earlier, func(a inbox.Alert) Entry {
		return Entry{Paper: a.Paper, whys: words.Reasons(a), rating: &Rating{Work: a.WorkID, Profile: of, Given: a.Rating}}
	})
}

func alertEntry(a inbox.Alert) Entry {
	e := Entry{Paper: a.Paper, whys: words.Reasons(a), remarks: sentRemarks(a), status: a.Status, isAlert: true, isRepeat: a.Repeats != nil}
	if a.Ratable() {
		e.rating = &Rating{Work: a.WorkID, Given: a.Rating}
	}
	if at := slices.IndexFunc(a.Reasons, func(r inbox.Reason) bool { return r.Name != "" }); at >= 0 {
		r := a.Reasons[at]
		e.authorship = &authorship{cmp.Or(r.Work, a.WorkID), r.Name, r.Doubtful}
	}
	return e
}

func entries[T any](items []T, entry func(T) Entry) []Entry {
	list := make([]Entry, len(items))
	for i, item := range items {
		list[i] = entry(item)
	}
	return list
}

// firstWhys leaves all but the first few to the paper's page.
func firstWhys(work library.WorkID, whys []words.Why) []words.Why {
	const shown = 6
	more := len(whys) - shown
	if more <= 1 {
		return whys
	}
	rest := words.Sentence{{Text: "And " + words.Count(more, "more reason") + "."}}
	return append(whys[:shown:shown], words.Why{Sentence: rest, More: route.Work(work) + "#reasons"})
}

// plainReason is a reason with no marked words and no link.
func plainReason(text string) []words.Why {
	return []words.Why{{Sentence: words.Sentence{{Text: text}}}}
}
