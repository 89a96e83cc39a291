package views

import (
	"slices"

	"citewatch/domain/profile"
	intereststatus "citewatch/domain/profile/status"
	"citewatch/domain/profile/tryout"
	"citewatch/domain/query/strategy"
	"citewatch/domain/search"
	"citewatch/domain/source"
	"citewatch/domain/source/poll"
	"citewatch/views/words"
)

// An Interest is one of a profile's, with how it stands.
type Interest intereststatus.Interest

// Name returns what to call it.
func (i Interest) Name() string {
	if i.Kind.AboutWork() {
		return i.Work.Title
	}
	return i.Title()
}

func (i Interest) lookingUp() bool {
	return i.Kind.AboutWork() && i.Work.ID == 0 && i.Lookup != nil && i.Lookup.Error == ""
}

// busy reports whether a job is about to change what the interest shows.
func (i Interest) busy() bool {
	waitsForPoll := i.Poll != nil && i.Poll.Untried() && i.Kind != profile.Citation && i.Kind != profile.Keywords
	return i.lookingUp() || waitsForPoll
}

// state is the zero state if there is nothing to report.
func (i Interest) state() state {
	if _, err := i.Query(); err != nil {
		return state{"bad", "Cannot be read", words.AsSentence(err.Error()) + " It finds nothing until you correct it."}
	}
	switch unknown := i.Kind.AboutWork() && i.Work.ID == 0; {
	case i.lookingUp():
		return state{"", "Looking up", "The library does not have this paper yet."}
	case unknown && i.Lookup != nil && (i.Kind == profile.Seed || i.Work.CitedBy == 0):
		return state{"bad", "Not found", words.AsSentence(i.Lookup.Error) + " It starts to work if the paper arrives."}
	case unknown && i.Kind == profile.Seed:
		return state{"bad", "No text", "This work is only cited in the library, so nothing can be compared with it yet."}
	case i.Poll != nil && i.Kind == profile.Keywords:
		s := healthState(i.Poll.Health)
		s.word = "PubMed: " + lowerFirst(s.word)
		return s
	case i.Poll != nil && i.Poll.Namesakes == nil:
		return healthState(i.Poll.Health)
	}
	return state{}
}

// notableState is state for a list, in which most tracked papers would say alike that they work.
func (i Interest) notableState() state {
	if s := i.state(); !i.Kind.AboutWork() || s.class == "bad" || i.lookingUp() {
		return s
	}
	return state{}
}

func (i Interest) readable() bool {
	_, err := i.Query()
	return err == nil
}

// typed returns the interest as a user would type it.
func (i Interest) typed() string { return i.Typed(i.Work) }

// A Preview is what an interest would have found lately.
type Preview struct {
	// Reading says how a query was understood, and Share how much of the library it matches.
	Reading    string
	Share      search.Share
	Respelling Respelling
	// Strategy is set if its lines are to be shown. Checks are the papers that it must find.
	Strategy  *StrategyReading
	Checks    []tryout.Check
	ForPubMed strategy.Translation
	Entries   []Entry
	Paging    Paging
	// Seeds is set if the entries can be ticked to become seeds.
	Seeds *SeedChoice
	// OfName counts the works under a followed name, and OfNamesakes those of them that are left out.
	OfName, OfNamesakes int
	// Links are those of a watched page that are waiting or could not be read.
	Links   []poll.Link
	Sources []source.Source
	// OmitsSources is set on a page that says by itself where papers come from.
	OmitsSources bool
}

// A Respelling is a query in a spelling that finds more. It has no Query if there is none.
type Respelling struct {
	// Of has no ID if it is not saved yet.
	Of    profile.Interest
	Query string
}

// broad reports whether a query matches so much that the user should think twice.
func (p Preview) broad() bool {
	const fewest, oneIn = 20, 10
	return p.Share.Matching >= fewest && p.Share.Matching*oneIn >= p.Share.Of
}

func (p Preview) failedLinks() []poll.Link {
	return slices.DeleteFunc(slices.Clone(p.Links), func(link poll.Link) bool { return link.Failures == 0 })
}

func (p Preview) waitingLinks() int { return len(p.Links) - len(p.failedLinks()) }

// kindWording introduces each kind of interest. before, one and many count them, as in "citations of 2 papers".
var kindWording = map[profile.Kind]struct{ plural, about, takenFor, prompt, example, found, before, one, many string }{
	profile.Keywords: {
		plural: "Keywords", about: "Every new paper that matches is sent.",
		takenFor: "a search: every new paper that matches is sent",
		found:    "What it would have found lately", one: "search", many: "searches",
	},
	profile.Description: {
		plural: "Description", about: "New papers on this subject are suggested, with or without seeds.",
		takenFor: "a subject: the closest new papers are suggested",
		prompt:   "What the profile is about", example: "How sea otters change kelp forests",
		found: "The closest recent papers", one: "subject", many: "subjects",
	},
	profile.Seed: {
		plural: "Seed papers", about: "New papers that are close to these are suggested.",
		takenFor: "a seed: new papers like it are suggested",
		prompt:   "Seed paper", example: "DOI, arXiv id, PMID or title",
		found: "The closest recent papers", one: "seed paper", many: "seed papers",
	},
	profile.Citation: {
		plural: "Tracked citations", about: "Every new paper that cites one of these is sent.",
		takenFor: "a paper to track: every new paper that cites it is sent",
		prompt:   "Paper to track", example: "DOI, arXiv id, PMID or title",
		found: "What cites it so far", before: "citations of ", one: "paper", many: "papers",
	},
	profile.Author: {
		plural: "Authors", about: "Every new paper by these people is sent.",
		takenFor: "an author: every new paper of theirs is sent",
		prompt:   "Author", example: "Name or ORCID",
		found: "Their papers so far", one: "author", many: "authors",
	},
	profile.Citers: {
		plural: "Citations of authors", about: "Every new paper that cites any paper by these people is sent, their new papers included.",
		takenFor: "an author's citations: every new paper that cites them is sent",
		prompt:   "Author", example: "Name or ORCID",
		found: "What cites them so far", before: "citations of ", one: "author", many: "authors",
	},
	profile.URL: {
		plural: "Watched pages", about: "Every paper that newly appears there is sent: a publication list, a feed, an arXiv listing or a PubMed search.",
		takenFor: "a page to watch: every paper that newly appears there is sent",
		prompt:   "Address to watch", example: "https://example.org/publications",
		found: "What it lists so far", one: "page", many: "pages",
	},
}

// Problem says in plain text what is wrong with the interest, as its page does. It is empty if nothing is.
func (i Interest) Problem() string {
	if s := i.state(); s.class == "bad" {
		return s.word + ". " + s.detail
	}
	return ""
}
