package relevance

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// A Trait is a term, a reference or an author that counts for or against a paper.
type Trait struct {
	Feature string
	Label   string
	Against bool
	work    library.WorkID // of a reference
}

// Learned is what a profile's seeds and ratings have taught it, the weightiest first.
type Learned struct {
	Settings
	// Counts is how many examples there are of each kind.
	Counts                     map[ExampleKind]int
	Terms, References, Authors []Trait
	Struck                     []Trait
	Proposals                  []Proposal
}

// How many traits are shown for each way that they can count.
const (
	termsShown  = 16
	othersShown = 5
)

// LearnedBy returns what one of a user's profiles has learned. A classic one learns nothing.
func LearnedBy(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID) (l Learned, err error) {
	if l.Settings, err = SettingsOf(ctx, db, user, id); err != nil || l.Method == Classic {
		return l, err
	}
	if l.Struck, err = postgres.All[Trait](ctx, db, `SELECT feature, label FROM strikes WHERE profile_id = $1 ORDER BY lower(label)`, id); err != nil {
		return l, err
	}
	m, _, err := currentModel(ctx, db, id)
	if errors.Is(err, ErrNoSeeds) {
		return l, nil
	}
	if err != nil {
		return l, err
	}
	var used examples
	if used, l.Counts, err = usedExamples(ctx, db, id, nil); err != nil {
		return l, err
	}
	wanted, err := readExampleText(ctx, db, user, used.wanted())
	if err != nil {
		return l, err
	}
	unwanted, err := readExampleText(ctx, db, user, used.unwanted())
	if err != nil {
		return l, err
	}
	l.addTraits(m, wanted, unwanted)
	if err := nameReferences(ctx, db, user, l.References); err != nil {
		return l, err
	}
	l.Proposals, err = l.propose(ctx, db, user, id, m, wanted)
	return l, err
}

// An exampleText is the records of some examples, from which their features get names that a user can read.
type exampleText struct {
	records  []paper.Record
	spelling Spelling
	// traits has their references and authors, and papers says how many of the examples have each.
	traits map[string]Trait
	papers map[string]int
}

func readExampleText(ctx context.Context, db postgres.DB, user account.UserID, some examples) (exampleText, error) {
	s := exampleText{traits: map[string]Trait{}, papers: map[string]int{}}
	works := make([]library.WorkID, len(some))
	for i, e := range some {
		works[i] = e.WorkID
	}
	papers, err := library.InOrder(ctx, db, user, works)
	if err != nil {
		return s, err
	}
	for _, p := range papers {
		s.records = append(s.records, p.Record())
		for _, author := range p.Authors {
			s.add(Trait{Feature: authorFeature(author), Label: paper.GivenFirst(author)})
		}
	}
	s.spelling = SpellingOf(s.records...)
	for _, e := range some.ofKind(Description) {
		s.spelling.read(e.Title)
	}
	cited, err := postgres.Column[library.WorkID](ctx, db, `SELECT cited_id FROM citations WHERE paper_id = ANY ($1)`, some.papers())
	if err != nil {
		return s, fmt.Errorf("read the examples' references: %w", err)
	}
	for _, work := range cited {
		s.add(Trait{Feature: referenceTo(work), work: work})
	}
	return s, nil
}

func (s exampleText) add(t Trait) {
	s.traits[t.Feature] = t
	s.papers[t.Feature]++
}

// authorFeature spells a name as compute_vectors does.
func authorFeature(author string) string {
	name := paper.ParseName(author)
	return authorSign + name.Surname + ":" + strings.Join(name.Given[:min(len(name.Given), 1)], "")
}

// addTraits lists the model's weightiest features that some example has. The others come from papers near the examples, and weigh little.
func (l *Learned) addTraits(m model, wanted, unwanted exampleText) {
	struck := make(map[string]bool, len(l.Struck)) // a large profile's model may still have the latest of them
	for _, t := range l.Struck {
		struck[t.Feature] = true
	}
	for i, feature := range m.Features {
		from, against := wanted, m.Weights[i] < 0
		if against {
			from = unwanted
		}
		t, known := from.traits[feature]
		list, room := &l.References, othersShown
		switch {
		case strings.HasPrefix(feature, authorSign):
			list = &l.Authors
		case !strings.HasPrefix(feature, referenceSign):
			t, list, room = Trait{Feature: feature, Label: from.spelling[feature]}, &l.Terms, termsShown
			known = t.Label != ""
		}
		t.Against = against
		if known && !struck[feature] && len(Counting(*list, against)) < room {
			*list = append(*list, t)
		}
	}
}

// Counting returns the traits that count against a paper, or those that count for it.
func Counting(traits []Trait, against bool) []Trait {
	return slices.DeleteFunc(slices.Clone(traits), func(t Trait) bool { return t.Against != against })
}

func nameReferences(ctx context.Context, db postgres.DB, user account.UserID, references []Trait) error {
	works := make([]library.WorkID, len(references))
	for i, t := range references {
		works[i] = t.work
	}
	papers, err := library.Papers(ctx, db, user, works)
	for i, t := range references {
		references[i].Label = papers[t.work].Title
	}
	return err
}
