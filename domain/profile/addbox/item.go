// Package addbox serves a profile's Add box, which takes any kind of interest and several at once.
//
// Read tells from the text alone what each piece of it may be. Weigh asks the library which of those is likeliest,
// Chosen applies the user's answers, and Add stores the result. Only what can be taken in just one way goes in unasked.
package addbox

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"

	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/profile"
	"citewatch/domain/query/strategy"
	"citewatch/domain/search"
)

// An Item is one thing that was typed.
type Item struct {
	Text string
	// Options are what it may be taken for, the likeliest first. If there is none, Problem says why.
	Options []Option
	Problem string
	// Title is set if it may be a paper's title, or is a reference with this title. Only the library can say which paper that is.
	Title string
	// sure is set if it needs no question.
	sure bool
}

// Key names the item in a form. It depends on the text alone, so an answer never passes to another item when the box is edited.
func (i Item) Key() string {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(i.Text)) // a hash never fails
	return fmt.Sprintf("as-%x", hash.Sum64())
}

// Refused reports whether the item cannot be taken for anything.
func (i Item) Refused() bool { return len(i.Options) == 0 }

// Offers reports whether one of its options is of some kind.
func (i Item) Offers(kind profile.Kind) bool {
	return slices.ContainsFunc(i.Options, func(o Option) bool { return o.Kind == kind })
}

// IsStrategy reports whether it can only be a search in a database's syntax, whether or not that can be read.
func (i Item) IsStrategy() bool {
	return strategy.Detect(i.Text) != strategy.Own && (i.Refused() || len(i.Options) == 1 && i.Offers(profile.Keywords))
}

// An Option is one way to take an item. Its draft has the kind Seed for any paper, since what is wanted of papers is asked once for all.
type Option struct {
	profile.Draft
	// ifKnown is set if it is too unlikely to be offered unless the library has papers under this name.
	ifKnown bool

	// The rest is set by Weigh.

	// Paper is the zero paper if the library does not know the work.
	Paper library.Paper
	// Share is how much of the library a query matches, and Papers how many bear a name.
	Share  search.Share
	Papers int
}

// Key names the option among those of its item.
func (o Option) Key() string {
	if o.Kind == profile.Seed && o.Value == "" {
		return fmt.Sprint("work-", o.WorkID)
	}
	return string(o.Kind)
}

// offer adds an option if the text is fit for that kind, and otherwise notes the first reason why not.
func (i *Item) offer(kind profile.Kind, typed string) {
	draft, err := profile.ParseDraft(kind, typed)
	if message, refused := invalid.Message(err); refused {
		i.Problem = cmp.Or(i.Problem, message)
		return
	}
	i.Options = append(i.Options, Option{Draft: draft})
}
