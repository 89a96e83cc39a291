package profile

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"citewatch/domain/invalid"
	"citewatch/domain/postgres"
	"citewatch/domain/query"
	"citewatch/domain/query/strategy"
	"citewatch/domain/text"
)

// Keywords are a query or a whole strategy. One that runs at PubMed too is polled, and what that has found stays through an edit.
func keywordRules() rules {
	return rules{limit: 2000, hits: keywordHits, strength: keywordStrength, keepsSightings: true,
		query:  func(d Draft) (query.Query, error) { return strategy.Parse(d.Value, d.Dialect) },
		polled: func(d Draft) bool { return d.AtPubMed }}
}

// TypedKeywords are what a user typed into the keyword box, with what they chose beside it.
type TypedKeywords struct {
	Text string `json:"text"`
	// Dialect is the name of one, or empty if it is to be detected from the text.
	Dialect  string `json:"dialect,omitempty"`
	AtPubMed bool   `json:"pubmed,omitempty"`
}

// Draft checks the keywords as one interest.
func (k TypedKeywords) Draft() (Draft, error) {
	d := Draft{Kind: Keywords, Value: strategy.Tidy(k.Text), AtPubMed: k.AtPubMed}
	var err error
	if d.Dialect, err = strategy.Choose(k.Dialect, d.Value); err != nil {
		return d, invalid.Input("The syntax is not known: %w", err)
	}
	if d.Dialect == strategy.Own && !strings.Contains(d.Value, "\n") {
		d.Value = text.Tidy(d.Value)
	}
	if _, err = d.Query(); err == nil && d.Dialect == strategy.Own && k.Dialect == "" {
		err = d.checkNotProse()
	}
	switch {
	case err != nil && d.Dialect == strategy.Own:
		return d, invalid.Input("The query cannot be read: %w", err)
	case err != nil:
		return d, invalid.Input("The strategy cannot be read in the syntax of %s: %w", d.Dialect.Label(), err)
	case d.AtPubMed:
		if _, err := d.ForPubMed(); err != nil {
			return d, invalid.Input("It cannot run at PubMed: %w", err)
		}
	}
	return d, nil
}

// Drafts is Draft, but makes an interest of each query in a list of them.
func (k TypedKeywords) Drafts() ([]Draft, error) {
	whole, err := k.Draft()
	if err != nil || whole.Dialect != strategy.Own {
		return []Draft{whole}, err
	}
	list, err := whole.Strategy()
	if err != nil {
		return nil, err
	}
	var drafts []Draft
	for _, line := range list.Searches() {
		if own := (Draft{Kind: Keywords, Value: line.Text, AtPubMed: k.AtPubMed}); !slices.Contains(drafts, own) {
			drafts = append(drafts, own)
		}
	}
	if !strings.Contains(whole.Value, "\n") {
		drafts[0] = whole // as it was typed
	}
	return drafts, nil
}

func (d Draft) checkNotProse() error {
	list, err := d.Strategy()
	if err != nil {
		return err
	}
	for _, line := range list.Searches() {
		err := query.CheckNotProse(line.Text)
		if err != nil && list.IsList {
			return fmt.Errorf("in line %s, %w", line.Name, err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// TypedKeywords returns keywords in the form that gives this draft again. It leaves the dialect out only for text that is read as our own anyway.
func (d Draft) TypedKeywords() TypedKeywords {
	k := TypedKeywords{Text: d.Value, AtPubMed: d.AtPubMed}
	again, err := k.Draft()
	if plainlyOwn := d.Dialect == strategy.Own && err == nil && again.Dialect == strategy.Own; !plainlyOwn {
		k.Dialect = d.Dialect.Name()
	}
	return k
}

// Strategy reads keywords line by line.
func (d Draft) Strategy() (*strategy.Strategy, error) { return strategy.Read(d.Value, d.Dialect) }

// IsStrategy reports whether keywords are more than one query in our own language.
func (d Draft) IsStrategy() bool { return d.Dialect != strategy.Own || strings.Contains(d.Value, "\n") }

// ForPubMed translates keywords.
func (d Draft) ForPubMed() (strategy.Translation, error) {
	s, err := d.Strategy()
	if err != nil {
		return strategy.Translation{}, err
	}
	return s.ForPubMed()
}

// keywordTitle names a long strategy by its start.
func (d Draft) keywordTitle() string {
	const longest = 200
	first, _, several := strings.Cut(d.Value, "\n")
	if !several {
		return text.Shorten(first, longest)
	}
	start := text.Shorten(text.Tidy(d.Value[:min(len(d.Value), longest)]), longest/3)
	if d.Dialect == strategy.Own {
		return start
	}
	return d.Dialect.Label() + " strategy: " + start
}

// asReason returns the query as a reason quotes it. A strategy is given by its title, or all of it would be stored with each paper that it finds.
func (d Draft) asReason() string {
	if d.IsStrategy() {
		return d.keywordTitle()
	}
	return d.Value
}

func keywordHits(ctx context.Context, db postgres.DB, s *Search) ([]Hit, error) {
	interests, err := s.interests(ctx, db, Keywords)
	if err != nil {
		return nil, err
	}
	hits := s.queryHits(interests, func(i Interest, q query.Query, document *query.Document) Explanation {
		return Explanation{Kind: Keywords, Query: i.asReason(), Evidence: query.Why(q, document)}
	})
	sighted, err := s.sightings(ctx, db, Keywords)
	for at, hit := range sighted {
		sighted[at].Explanation = Explanation{Kind: Keywords, Query: hit.Interest.keywordTitle(), AtPubMed: true}
	}
	return append(hits, sighted...), err
}

// A keyword in the title says more than one in the abstract, and that more than one anywhere else. Other kinds of hit have 1.
var sectionStrength = map[string]float64{"title": 0.8, "abstract": 0.5}

const strengthElsewhere = 0.3

// keywordStrength goes by the most prominent place of the words.
func keywordStrength(e Explanation) float64 {
	strength := strengthElsewhere
	for _, evidence := range e.Evidence {
		strength = max(strength, sectionStrength[evidence.Section])
	}
	return strength + query.Aptness(e.Evidence)
}
