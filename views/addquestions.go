package views

import (
	"fmt"
	"slices"
	"strings"

	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/domain/profile/addbox"
	"citewatch/domain/query"
	"citewatch/views/words"
)

// AddQuestions is the page that says what each thing in the Add box was taken for, and asks what is not sure.
type AddQuestions struct {
	Into    AddTarget
	Box     AddBox
	Items   []addbox.Item
	Answers addbox.Answers
	// LikelyUse is ticked until the user says what they want of papers.
	LikelyUse addbox.PaperUse
	// Tracked are the profile's interests that some option repeats.
	Tracked profile.Tracked
	// Previewed is what a single item stands for as things are answered, and Preview what that would have found.
	Previewed *profile.Draft
	Preview   Preview
}

// PapersField is the name of the question that is asked once for all papers.
const PapersField = "papers"

// Picked returns the option of an item that is ticked. The item must have some.
func (q AddQuestions) Picked(item addbox.Item) addbox.Option {
	if option, ok := q.Answers.Option(item); ok {
		return option
	}
	return item.Options[0]
}

func (q AddQuestions) leftOut(item addbox.Item) bool {
	return q.Answers.Options[item.Key()] == addbox.LeaveOut
}

func (q AddQuestions) count(holds func(addbox.Item) bool) int {
	return len(slices.DeleteFunc(slices.Clone(q.Items), func(item addbox.Item) bool { return !holds(item) }))
}

func (q AddQuestions) papers() int {
	return q.count(func(item addbox.Item) bool { return item.Offers(profile.Seed) })
}

func (q AddQuestions) refused() int { return q.count(addbox.Item.Refused) }

// inOrder puts what needs mending where it is seen first.
func (q AddQuestions) inOrder() []addbox.Item { return putFirst(q.Items, addbox.Item.Refused) }

type paperUse struct {
	use          addbox.PaperUse
	label, about string
}

func (q AddQuestions) paperUses() []paperUse {
	it := either(q.papers() == 1, "it", "them")
	return []paperUse{
		{addbox.Similar, "More like " + it, "The closest new papers are suggested."},
		{addbox.Citations, either(q.papers() == 1, "Its", "Their") + " citations", "Every new paper that cites " + it + " is sent."},
		{addbox.Both, "Both", ""},
	}
}

// had says what the profile already does with an option, if anything.
func (q AddQuestions) had(o addbox.Option) string {
	_, has := q.Tracked.Find(o.Draft)
	if o.Kind != profile.Seed {
		return either(has, "Already followed", "")
	}
	switch _, cited := q.Tracked.Find(profile.Draft{Kind: profile.Citation, Value: o.Value, WorkID: o.WorkID}); {
	case has && cited:
		return "Already a seed, and tracked"
	case cited:
		return "Citations already tracked"
	}
	return either(has, "Already a seed", "")
}

// optionWording names an option, and says what it would bring.
func optionWording(o addbox.Option) wording {
	switch o.Kind {
	case profile.Keywords:
		return keywordsOffer(o)
	case profile.Description:
		return wording{"A subject", "The closest new papers are suggested, even if they put it in other words."}
	case profile.Author:
		papers := either(o.Papers == 0, "no paper", words.Count(o.Papers, "paper"))
		known := either(o.FollowsName(), " The library has "+papers+" under this name.", " They come from OpenAlex.")
		return wording{"A person: their papers", "Every new one is sent." + known}
	case profile.Citers:
		return wording{"A person: their citations", "Every new paper that cites any of theirs is sent."}
	case profile.URL:
		return wording{either(o.PubMedQuery() == "", "A page to watch", "A PubMed search"), "Every paper that newly appears there is sent."}
	}
	switch id := paper.ID(o.Value); {
	case o.Paper.ID != 0 || len(o.Paper.Authors) > 0:
		return wording{"The paper “" + words.Title(o.Paper.Title) + "”", strings.Trim(words.Authors(o.Paper.Authors)+" · "+words.Source(o.Paper), " ·")}
	case id == "":
		return wording{"The work “" + words.Title(o.Paper.Title) + "”", "The library knows it only from references."}
	case id.Scheme() == paper.Page:
		return wording{"The page of one paper", "It is read once you add it."}
	default:
		return wording{"The paper " + id.Label(), "It is not in the library yet, and is looked up once you add it."}
	}
}

func keywordsOffer(o addbox.Option) wording {
	offer := wording{"A search strategy in the syntax of " + o.Dialect.Label(), "Every new paper that it finds is sent."}
	if q, err := o.Query(); err == nil && !o.IsStrategy() {
		offer = wording{"Keywords", "You get every new paper with " + strings.TrimSuffix(brief(query.Explain(q)), ".") + "."}
	}
	if o.Share.Of > 0 {
		offer.sentence += fmt.Sprintf(" It matches %s of the %s.", words.Number(o.Share.Matching), words.Count(o.Share.Of, "most recent paper"))
	}
	if (Preview{Share: o.Share}).broad() {
		offer.sentence += " You may want to narrow it."
	}
	return offer
}
