package webpage

import (
	"slices"

	"golang.org/x/net/html"

	"citewatch/domain/format/link"
	"citewatch/domain/paper"
)

// These bound what one entry of a list can be, and with it the work done for each link.
const (
	maxEntryDepth = 8
	maxEntryNodes = 600
	maxEntryBytes = 20_000
)

// A scope is a run of sibling nodes.
type scope []*html.Node

// An entry is the part of a page that is about one paper, as ever wider scopes around one of its links.
type entry []scope

// entryOf widens from n through its line, its paragraph and its ancestors, and stops short of the next paper.
// Lists are built from items, rows, cards or bare line breaks, so it goes by content more than by markup.
func entryOf(n *html.Node) entry {
	e := entry{{n}}
	doubtful := false
	for range maxEntryDepth {
		// An item that holds only links belongs to the entry around it.
		if n.Parent == nil || is(n, "body") || is(n, "li", "tr", "article") && e.title().text != "" {
			break
		}
		for _, wider := range scopesAround(n) {
			if slices.Equal(wider, e.widest()) {
				continue
			}
			if !wider.isSmall() {
				return e
			}
			marked := len(wider.titlesBy(isMarkedTitle))
			if marked > 1 || wider.repeatsALabel() {
				return e
			}
			// Further titles and identifiers may be a paper's press coverage or its preprint. Only a marked title settles that.
			doubtful = doubtful || len(wider.titlesBy(isHeading)) > 1 || len(wider.titlesBy(isAnchor)) > 1 || wider.namesTwoPapers()
			if marked == 1 || !doubtful {
				e = append(e, wider)
			}
		}
		n = n.Parent
	}
	return e
}

func (e entry) widest() scope { return e[len(e)-1] }

// scopesAround returns the scopes between n and its parent, the narrowest first.
func scopesAround(n *html.Node) []scope {
	// A term goes with its description: arXiv's listings have a paper's links in one and its title in the other.
	if next := neighbour(n, after); is(n, "dt") && is(next, "dd") {
		return []scope{{n, next}, {n.Parent}}
	}
	if previous := neighbour(n, before); is(n, "dd") && is(previous, "dt") {
		return []scope{{previous, n}, {n.Parent}}
	}
	return []scope{runAround(n, startsLine), runAround(n, startsParagraph), {n.Parent}}
}

// runAround returns n and its siblings, from the last boundary up to the next.
func runAround(n *html.Node, isBoundary func(*html.Node) bool) scope {
	first := n
	for i := 0; i < maxEntryNodes && !isBoundary(first) && first.PrevSibling != nil; i++ {
		first = first.PrevSibling
	}
	run := scope{first}
	for next := first.NextSibling; next != nil && len(run) <= maxEntryNodes && !isBoundary(next); next = next.NextSibling {
		run = append(run, next)
	}
	return run
}

func startsParagraph(n *html.Node) bool {
	return is(n, "hr") || is(n, headings...) || is(n, "br") && is(neighbour(n, before), "br")
}

func (s scope) walk(visit func(*html.Node) bool) {
	for _, n := range s {
		walk(n, visit)
	}
}

func (s scope) isSmall() bool {
	nodes, bytes := 0, 0
	small := func() bool { return nodes <= maxEntryNodes && bytes <= maxEntryBytes }
	var count func(*html.Node)
	count = func(n *html.Node) {
		nodes, bytes = nodes+1, bytes+len(n.Data)
		for child := n.FirstChild; child != nil && small(); child = child.NextSibling {
			count(child)
		}
	}
	for _, n := range s {
		count(n)
	}
	return small()
}

// repeatsALabel finds the surest sign of two papers: two links that both say "PDF", for instance.
func (s scope) repeatsALabel() bool {
	targets, repeated := map[string]string{}, false
	s.walk(func(n *html.Node) bool {
		if !isAnchor(n) {
			return true
		}
		if label, href := textOf(n), attribute(n, "href"); label != "" && !isNames(label) {
			repeated = repeated || targets[label] != "" && targets[label] != href
			targets[label] = href
		}
		return false
	})
	return repeated
}

// namesTwoPapers reports whether the scope has two identifiers of one scheme.
func (s scope) namesTwoPapers() bool {
	ids := writtenIDs(linesOf(s...))
	s.walk(func(n *html.Node) bool {
		if address := link.Resolve(nil, attribute(n, "href")); address != nil && link.ID(address) != "" {
			ids = append(ids, link.ID(address))
		}
		return true
	})
	slices.Sort(ids)
	ids = slices.Compact(ids)
	return len(slices.CompactFunc(ids, func(a, b paper.ID) bool { return a.Scheme() == b.Scheme() })) < len(ids)
}
