package source

import (
	"cmp"
	"slices"
	"strings"

	"citewatch/domain/paper"
)

// A Proposal is a source that would bring more papers like some that a user has.
type Proposal struct {
	Kind   Kind
	Target Target
	Papers int // how many of those come from there
}

// Propose returns the categories and journals that the papers come from and that no source covers, the commonest first.
func Propose(kinds []Kind, sources []Source, papers []paper.Record) []Proposal {
	var proposals []Proposal
	for _, r := range papers {
		kindName, input := sourceFor(r)
		at := slices.IndexFunc(kinds, func(k Kind) bool { return k.Name == kindName })
		if at < 0 {
			continue
		}
		target, err := kinds[at].Parse(input)
		covers := func(s Source) bool {
			return s.Includes(kinds[at], target) || s.Kind == kindName && s.bringsPapersLike(r)
		}
		if err != nil || slices.ContainsFunc(sources, covers) {
			continue
		}
		if kindName == "journal" {
			target.Name = cmp.Or(r.Venue, target.Name)
		}
		seen := slices.IndexFunc(proposals, func(p Proposal) bool { return p.Target.Name == target.Name })
		if seen < 0 {
			seen = len(proposals)
			proposals = append(proposals, Proposal{Kind: kinds[at], Target: target})
		}
		proposals[seen].Papers++
	}
	slices.SortStableFunc(proposals, func(a, b Proposal) int { return b.Papers - a.Papers })
	return proposals
}

// sourceFor returns the kind of source, and the target, that would have served a record.
func sourceFor(r paper.Record) (kind, target string) {
	server, category, _ := strings.Cut(r.Venue, " ")
	if len(r.Categories) > 0 {
		category = r.Categories[0]
	}
	server = strings.ToLower(server)
	switch {
	case server == "arxiv", server == "biorxiv", server == "medrxiv":
		return server, category
	case len(r.ISSNs) > 0:
		return "journal", r.ISSNs[0]
	case r.DOI != "" && !r.IsPreprint() && !strings.ContainsAny(r.Venue, "0123456789"): // a year marks one-off proceedings
		return "journal", r.Venue
	}
	return "", ""
}

// Includes reports whether the source is a target, or the whole of which that is a part.
func (s Source) Includes(kind Kind, t Target) bool {
	return s.Kind == kind.Name && (strings.EqualFold(s.Target, t.Value) || s.Target == "all" || strings.HasPrefix(t.Value, s.Target+"."))
}

// bringsPapersLike reports whether the source is a record's journal, or one of its categories.
func (s Source) bringsPapersLike(r paper.Record) bool {
	return slices.Contains(r.ISSNs, s.Target) || slices.Contains(r.Categories, s.Target) || strings.EqualFold(s.Name, r.Venue)
}
