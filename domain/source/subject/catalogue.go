// Package subject says which sources would serve a subject. It calls nobody, and needs no paper in the library.
package subject

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"citewatch/domain/meaning"
	"citewatch/domain/source"
)

// subjectsFile has a line "# kind" for each kind of source, followed by a line "target: topics" for each of its subjects.
// "# kind pubmed" starts subjects that PubMed covers too. OpenAlex's have their names after their numbers.
//
//go:embed subjects.txt
var subjectsFile string

// The kinds of source that are treated apart.
const (
	arXiv    = "arxiv"
	openAlex = "openalex"
	pubMed   = "pubmed"
)

// An Offer is a source as it is put to someone who has never set one up.
type Offer struct {
	Kind   source.Kind
	Target source.Target
	// Name is that of the subject or the journal, without the service's.
	Name string
	// Topics are a few that it covers. Of a search they are what it looks for.
	Topics []string
	// Papers counts those of the user's own that come from there.
	Papers int
	// Advised is set unless it is only a runner-up.
	Advised bool
}

// Key names an offer in a form.
func (o Offer) Key() string { return o.Kind.Name + " " + o.Target.Value }

// IsSearch reports whether accepting the offer sends some of the user's words to a service.
func (o Offer) IsSearch() bool { return o.Kind.Name == pubMed }

// CoveredBy reports whether one of the sources already brings the offer's papers.
func (o Offer) CoveredBy(sources []source.Source) bool {
	return slices.ContainsFunc(sources, func(s source.Source) bool { return s.Includes(o.Kind, o.Target) })
}

type entry struct {
	Offer
	inPubMed bool
	// phrases are its name and all its topics.
	phrases []string
}

// A Catalogue describes the categories of arXiv, bioRxiv and medRxiv, and those of OpenAlex's subfields that they leave out.
type Catalogue struct {
	kinds   []source.Kind
	entries []entry
	words   wordIndex

	encoding sync.Mutex
	// meanings has a vector for each phrase of each entry, once a text model has read them.
	meanings atomic.Pointer[[][]meaning.Vector]
}

// NewCatalogue returns the subjects that some kinds of source can serve.
func NewCatalogue(kinds []source.Kind) *Catalogue {
	c := &Catalogue{kinds: kinds}
	var heading []string
	for line := range strings.Lines(subjectsFile) {
		if rest, ok := strings.CutPrefix(line, "# "); ok {
			heading = strings.Fields(rest)
		} else if e, ok := c.parse(heading[0], strings.TrimSpace(line)); ok {
			e.inPubMed = slices.Contains(heading, pubMed)
			c.entries = append(c.entries, e)
		}
	}
	c.words = indexWords(c.entries)
	return c
}

func (c *Catalogue) parse(kindName, line string) (entry, bool) {
	const topicsShown = 4
	input, topics, _ := strings.Cut(line, ": ")
	var name string
	if kindName == openAlex {
		input, name, _ = strings.Cut(input, " ")
		input = "subfields/" + input
	}
	offer, ok := c.offer(kindName, input)
	if name != "" {
		offer.Name = name
	}
	all := strings.Split(topics, ", ")
	offer.Topics = all[:min(len(all), topicsShown)]
	return entry{Offer: offer, phrases: append([]string{offer.Name}, all...)}, ok
}

// offer returns false if there is no such kind or target.
func (c *Catalogue) offer(kindName, input string) (Offer, bool) {
	at := slices.IndexFunc(c.kinds, func(k source.Kind) bool { return k.Name == kindName })
	if at < 0 {
		return Offer{}, false
	}
	target, err := c.kinds[at].Parse(input)
	return Offer{Kind: c.kinds[at], Target: target, Name: plainName(kindName, target)}, err == nil
}

// plainName takes the subject out of "arXiv cs.RO (Robotics)" or "bioRxiv: Ecology".
func plainName(kindName string, target source.Target) string {
	if _, name, ok := strings.Cut(target.Name, " ("); ok && kindName == arXiv {
		return strings.TrimSuffix(name, ")")
	}
	if service, name, ok := strings.Cut(target.Name, ": "); ok && strings.EqualFold(service, kindName) {
		return name
	}
	return target.Name
}

// All returns every subject, kind by kind.
func (c *Catalogue) All() []Offer {
	offers := make([]Offer, len(c.entries))
	for i, e := range c.entries {
		offers[i] = e.Offer
	}
	return offers
}
