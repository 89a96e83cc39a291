package views

import (
	"slices"
	"strings"

	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/profile"
	"citewatch/domain/relevance"
	"citewatch/domain/source"
	"citewatch/views/route"
	"citewatch/views/words"
)

// Profile is a profile's first page: what it has found, what it follows, and where it looks.
type Profile struct {
	profile.Sized
	Box AddBox
	// Just is what the user has just added.
	Just Addition
	// Found are its latest papers.
	Found []inbox.Alert
	// Lists has the start of each kind that it has, and Broken the first few interests that do not work.
	Lists  []InterestList
	Broken []Interest
	// Removed are the interests that can be restored.
	Removed       []Interest
	RemovedPaging Paging
	Method        relevance.Method
	Amounts       []relevance.AmountProposal
	Sources       []source.Source
	// Proposals are sources that its papers come from, and CanAddSources says whether this user may act on them.
	Proposals     []source.Proposal
	CanAddSources bool
}

// isSampled reports whether the proposals rest on only some of its papers.
func (p Profile) isSampled() bool {
	return p.OfKind[profile.Seed] > profile.OriginsRead || p.OfKind[profile.Citation] > profile.OriginsRead
}

// lacksItsMainSource reports whether a fifth or more of its papers come from one place that is not crawled.
func (p Profile) lacksItsMainSource() bool {
	read := min(p.OfKind[profile.Seed], profile.OriginsRead) + min(p.OfKind[profile.Citation], profile.OriginsRead)
	return len(p.Sources) > 0 && len(p.Proposals) > 0 && 5*p.Proposals[0].Papers >= read
}

// foundEntries leaves out what the preview of an addition shows already.
func (p Profile) foundEntries() []Entry {
	return slices.DeleteFunc(entries(p.Found, alertEntry), func(e Entry) bool {
		return slices.ContainsFunc(p.Just.Preview.Entries, func(shown Entry) bool { return shown.WorkID == e.WorkID })
	})
}

func hasCitationReport(p profile.Sized) bool {
	return p.OfKind[profile.Citation] > 0 || p.OfKind[profile.Citers] > 0
}

func profileTabs(p profile.Sized) []tab {
	list := []tab{{"Overview", route.Profile(p.ID)}, {"Learned", route.Learned(p.ID)}}
	if hasCitationReport(p) {
		list = append(list, tab{"Citations", route.CitationReport(p.ID)})
	}
	return append(list, tab{"Settings", route.ProfileSettings(p.ID)})
}

// whatItFollows counts a profile's interests, as in "2 searches · 1 author".
func whatItFollows(p profile.Sized) string {
	var parts []string
	for _, kind := range profile.Kinds {
		wording := kindWording[kind]
		if count := p.OfKind[kind]; count > 0 {
			parts = append(parts, wording.before+numberUpTo(count)+" "+either(count == 1, wording.one, wording.many))
		}
	}
	return strings.Join(parts, " · ")
}

// numberUpTo writes a number that was counted only as far as one beyond library.CountedAhead.
func numberUpTo(n int) string {
	return either(n > library.CountedAhead, "over ", "") + words.Number(min(n, library.CountedAhead))
}
