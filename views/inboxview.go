package views

import (
	"net/url"
	"regexp"

	"citewatch/domain/inbox"
	"citewatch/domain/invalid"
	"citewatch/domain/profile"
	"citewatch/domain/query"
)

// An InboxView is the reader's choice among their alerts. The zero one is all that is unread, the newest first.
type InboxView struct {
	Profile profile.ID
	// All shows what has been read too.
	All bool
	// Reason is the value of one of reasonChoices.
	Reason    string
	BestFirst bool
	Query     string
}

var reasonChoices = []struct {
	value, label string
	kinds        []profile.Kind
}{
	{"", "Any reason", nil},
	{"suggestions", "Suggestions", []profile.Kind{profile.Seed}},
	{"keywords", "Keywords", []profile.Kind{profile.Keywords}},
	{"citations", "Citations", []profile.Kind{profile.Citation, profile.Citers}},
	{"authors", "Authors", []profile.Kind{profile.Author}},
	{"pages", "Watched pages", []profile.Kind{profile.URL}},
	{fromColleagues, "Sent by colleagues", []profile.Kind{inbox.Colleague}},
}

const fromColleagues = "colleagues"

// Filter returns what picks the view's alerts. Its error is the user's to mend.
func (v InboxView) Filter() (f inbox.Filter, err error) {
	f = inbox.Filter{Statuses: inbox.Shown, Profile: v.Profile, Undismissed: v.All, Unread: !v.All, BestFirst: v.BestFirst}
	for _, choice := range reasonChoices {
		if choice.value == v.Reason {
			f.Kinds = choice.kinds
		}
	}
	if v.Query == "" {
		return f, nil
	}
	if f.Matching, err = query.Parse(v.Query); err != nil {
		return f, invalid.Input("%w", err)
	}
	if author, isName := AsAuthor(v.Query); isName {
		f.Matching = query.AnyOf{f.Matching, author}
	}
	return f, nil
}

// AsAuthor reads a search of up to three plain words as a name, so that it can be tried on the authors too.
func AsAuthor(typed string) (author query.Author, isName bool) {
	author, err := query.ByAuthor(typed)
	return author, err == nil && mayBeName.MatchString(typed)
}

var mayBeName = regexp.MustCompile(`^\pL[\pL.'’-]*(?: \pL[\pL.'’-]*){0,2}$`)

func (v InboxView) isNarrowed() bool { return v.Reason != "" || v.Query != "" }

// at returns an address with the view as its parameters.
func (v InboxView) at(path string) string {
	values := url.Values{}
	for _, parameter := range [][2]string{
		{"profile", either(v.Profile == 0, "", id(v.Profile))}, {"show", either(v.All, "all", "")},
		{"reason", v.Reason}, {"order", either(v.BestFirst, "best", "")}, {"q", v.Query},
	} {
		if parameter[1] != "" {
			values.Set(parameter[0], parameter[1])
		}
	}
	return (&url.URL{Path: path, RawQuery: values.Encode()}).String()
}

// Address is that of the view's first page.
func (v InboxView) Address() string { return v.at("/") }

func (v InboxView) of(id profile.ID) InboxView {
	v.Profile = id
	return v
}

func (v InboxView) showing(all bool) InboxView {
	v.All = all
	return v
}
