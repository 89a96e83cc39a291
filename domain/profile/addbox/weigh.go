package addbox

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
	"citewatch/domain/search"
)

// Weigh completes the items with what the library knows: the papers that they name, and how much each option would find.
func Weigh(ctx context.Context, db postgres.DB, user account.UserID, items []Item) error {
	for at := range items {
		item := &items[at]
		for o := range item.Options {
			if err := item.Options[o].weigh(ctx, db, user); err != nil {
				return fmt.Errorf("weigh an option of the kind %s: %w", item.Options[o].Kind, err)
			}
		}
		item.putLikeliestFirst()
		if err := item.offerTitled(ctx, db, user); err != nil {
			return fmt.Errorf("look for a title: %w", err)
		}
	}
	return nil
}

func (o *Option) weigh(ctx context.Context, db postgres.DB, user account.UserID) error {
	q, err := o.Query()
	switch {
	case err != nil:
		return err
	case o.Kind == profile.Keywords:
		o.Share, err = search.RecentShare(ctx, db, user, q)
	case q != nil:
		o.Papers, err = search.Count(ctx, db, user, search.Request{Query: q})
	case o.Kind == profile.Seed:
		if o.WorkID, err = library.Find(ctx, db, user, paper.ID(o.Value)); err == nil {
			o.Paper, err = library.Get(ctx, db, user, o.WorkID)
		}
		if errors.Is(err, postgres.ErrNotFound) {
			return nil // it is looked up once it is added
		}
	}
	return err
}

// putLikeliestFirst lets the library settle whether words are a name.
func (i *Item) putLikeliestFirst() {
	i.Options = slices.DeleteFunc(i.Options, func(o Option) bool { return o.ifKnown && o.Papers == 0 })
	person := slices.IndexFunc(i.Options, func(o Option) bool { return o.Kind == profile.Author })
	keywords := slices.IndexFunc(i.Options, func(o Option) bool { return o.Kind == profile.Keywords })
	if person < 0 || keywords < 0 {
		return
	}
	switch named, matching := i.Options[person].Papers, i.Options[keywords].Share.Matching; {
	case matching > named:
		i.putFirst(keywords)
	case matching == 0 && named > 0:
		i.putFirst(person)
	}
}

func (i *Item) putFirst(at int) {
	i.Options = slices.Concat(i.Options[at:at+1], i.Options[:at], i.Options[at+1:])
}

// offerTitled puts a paper with just this title before the other options, and after them the few whose titles have all its words.
func (i *Item) offerTitled(ctx context.Context, db postgres.DB, user account.UserID) error {
	const (
		// With more partial matches than this, the words are too vague to be meant as a title.
		mostPartial = 3
		// A title with fewer words is more likely meant as keywords.
		tellingWords = 3
	)
	if i.Title == "" {
		return nil
	}
	papers, err := Titled(ctx, db, user, i.Title, true)
	if err != nil {
		return err
	}
	var exact, partial []Option
	for _, p := range papers {
		option := Option{Draft: profile.Draft{Kind: profile.Seed, WorkID: p.WorkID}, Paper: p}
		if paper.TitleKey(p.Title) == paper.TitleKey(i.Title) {
			exact = append(exact, option)
		} else {
			partial = append(partial, option)
		}
	}
	switch isTelling := len(strings.Fields(i.Title)) >= tellingWords; {
	case len(exact) > 0 && (isTelling || i.Refused()):
		i.Options, i.sure = append(exact, i.Options...), false
	case len(exact) > 0: // "Deep learning" is a title, but seldom meant as one
		i.Options, i.sure = append(i.Options, exact...), false
	case !i.sure && isTelling && len(partial) <= mostPartial:
		i.Options = append(i.Options, partial...)
	}
	return nil
}
