package profile

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
)

// Tracked is some of a user's interests. A page looks among them so that it does not offer to track what is tracked already.
type Tracked []Interest

// TrackedAmong returns the user's interests, in any profile, that may be the same as one of the drafts.
// For a work, given by its WorkID, those are both its seeds and its tracked citations.
func TrackedAmong(ctx context.Context, db postgres.DB, user account.UserID, drafts ...Draft) (Tracked, error) {
	var works []library.WorkID
	var values []string
	var textKinds, personKinds []Kind
	for _, d := range drafts {
		switch {
		case d.Kind.AboutWork():
			works = append(works, d.WorkID)
		case d.Kind.AboutPerson():
			personKinds = append(personKinds, d.Kind)
		default:
			textKinds, values = append(textKinds, d.Kind), append(values, d.Value)
		}
	}
	// Names are few enough to be compared in Go, which knows their spellings.
	interests, err := postgres.All[Interest](ctx, db, selectActive+`id = ANY (ARRAY (
			SELECT id FROM active_interests WHERE user_id = $1 AND work_id = ANY ($2)
			UNION ALL SELECT id FROM active_interests WHERE user_id = $1 AND kind = ANY ($3)
			UNION ALL SELECT id FROM active_interests WHERE user_id = $1 AND kind = ANY ($4) AND lower(value) IN (SELECT lower(unnest($5::text[])))))
		ORDER BY id`, user, works, personKinds, textKinds, values)
	if err != nil {
		return nil, fmt.Errorf("find what is tracked already: %w", err)
	}
	return interests, nil
}

// In returns those of one profile.
func (t Tracked) In(id ID) Tracked {
	return slices.DeleteFunc(slices.Clone(t), func(i Interest) bool { return i.ProfileID != id })
}

// Find returns the first interest that asks for the same papers as a draft.
func (t Tracked) Find(d Draft) (Interest, bool) {
	identity := d.identity()
	for _, i := range t {
		if i.Kind == d.Kind && i.identity() == identity {
			return i, true
		}
	}
	return Interest{}, false
}

// FindPerson is Find, but also takes a name for the one person of that name whom the user follows by an id.
func (t Tracked) FindPerson(d Draft) (Interest, bool) {
	for _, i := range t {
		if i.Kind == d.Kind && i.Label != "" && paper.ParsePerson(i.Label).Key() == d.identity() {
			return i, true
		}
	}
	return t.Find(d)
}

// identity is the same for two drafts of a kind that differ only in their spelling.
func (d Draft) identity() string {
	switch {
	case d.Kind.AboutWork() && d.WorkID != 0:
		return fmt.Sprint(d.WorkID)
	case d.FollowsName():
		return paper.ParsePerson(d.Value).Key()
	case d.Kind == Description:
		return strings.ToLower(d.Value)
	case d.Kind == Keywords && !d.IsStrategy():
		words := strings.Fields(d.Value)
		for at, word := range words {
			// A capital first letter makes no difference, but other capitals do: "AIDS" is not "aids", and "OR" is not "or".
			if letters := []rune(strings.TrimLeft(word, `"(-`)); len(letters) > 1 && !slices.ContainsFunc(letters[1:], unicode.IsUpper) {
				words[at] = strings.ToLower(word)
			}
		}
		return strings.Join(words, " ")
	}
	return string(d.Dialect) + ":" + d.Value
}
