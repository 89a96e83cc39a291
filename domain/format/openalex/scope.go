package openalex

import (
	"cmp"
	"strings"

	"citewatch/domain/format/reply"
	"citewatch/domain/text"
)

// A Scope is a topic, a subfield or an institution.
type Scope struct {
	// URL is its id, as OpenAlex spells it.
	URL, Name string
	// Within names its field, or its city and country.
	Within string
	Works  int
}

type scope struct {
	named
	ID       string `json:"id"`
	Works    int    `json:"works_count"`
	Subfield named  `json:"subfield"`
	Field    named  `json:"field"`
	Place    struct {
		City    string `json:"city"`
		Country string `json:"country"`
	} `json:"geo"`
}

// Scopes reads one scope or a list of them.
func Scopes(data []byte) ([]Scope, error) {
	e, err := open(data)
	if err != nil {
		return nil, err
	}
	var scopes []Scope
	for _, result := range e.Results {
		if s, _ := reply.Decode[scope](result); s.ID != "" {
			place := strings.Join(reply.Distinct([]string{s.Place.City, s.Place.Country}), ", ")
			within := cmp.Or(s.Subfield.Name, s.Field.Name, place)
			scopes = append(scopes, Scope{URL: s.ID, Name: text.Tidy(s.Name), Within: text.Tidy(within), Works: s.Works})
		}
	}
	return scopes, nil
}
