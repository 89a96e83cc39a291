package openalex

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"citewatch/domain/format/openalex"
	"citewatch/domain/source"
	"citewatch/domain/text"
	"citewatch/jobs/crawl/listing"
)

// A scopeKind is a way in which OpenAlex groups works. A source's target is its path and an id, as in "topics/T10234".
type scopeKind struct {
	path, label string
	// id finds an id in what was typed, which may be the address of OpenAlex's page.
	id *regexp.Regexp
	// filter selects its works. fields is what to ask for to tell apart two scopes of the same name.
	filter, fields string
}

func scopeKinds() []scopeKind {
	return []scopeKind{
		{"subfields", "Subfield", subfieldID, "primary_topic.subfield.id:", "field"},
		{"topics", "Topic", topicID, "primary_topic.id:", "subfield"},
		// An institution's lineage takes in its institutes and hospitals.
		{"institutions", "Institution", institutionID, "authorships.institutions.lineage:", "geo"},
	}
}

var (
	subfieldID    = regexp.MustCompile(`(?i)(?:^|/)subfields/(\d{4})/?$`)
	topicID       = regexp.MustCompile(`(?i)(?:^|/)(T\d{5})/?$`)
	institutionID = regexp.MustCompile(`(?i)(?:^|/)(I\d{4,})/?$`)
)

// A scope is one subfield, topic or institution.
type scope struct {
	kind scopeKind
	id   string
}

func parseScope(input string) (scope, error) {
	for _, kind := range scopeKinds() {
		if found := kind.id.FindStringSubmatch(input); found != nil {
			return scope{kind, strings.ToUpper(found[1])}, nil
		}
	}
	if searchWords(input) == "" {
		return scope{}, errors.New("give the name of a topic, a subfield or an institution")
	}
	return scope{}, source.ErrOnlyAName
}

func (s scope) target() string { return s.kind.path + "/" + s.id }
func (s scope) filter() string { return s.kind.filter + s.id }

func (k scopeKind) selection() string { return "id,display_name,works_count," + k.fields }

// Kind describes the papers of a subfield, a topic or an institution as a source.
func (*Client) Kind() source.Kind {
	return source.Kind{
		Name:     "openalex",
		Service:  serviceName,
		Label:    "Field or institution",
		Covers:   "The articles, books, chapters and preprints that OpenAlex files under a topic, a subfield or an institution, in any discipline.",
		Prompt:   "Name of a topic, a subfield or an institution",
		Example:  "Economic history",
		ByName:   true,
		Schedule: "20 4 * * *",
		Parse: func(input string) (source.Target, error) {
			s, err := parseScope(input)
			return source.Target{Value: s.target(), Name: "OpenAlex " + s.target()}, err
		},
	}
}

// Find returns up to ten of each kind that fit a name. It costs as much as thirty pages of works.
func (c *Client) Find(ctx context.Context, name string) ([]source.Choice, error) {
	var choices []source.Choice
	for _, kind := range scopeKinds() {
		query := url.Values{"search": {searchWords(name)}, "per_page": {"10"}, "select": {kind.selection()}}
		found, err := get(ctx, c, searchPrice, kind.path, query, openalex.Scopes)
		if err != nil {
			return nil, withServiceName(err)
		}
		for _, one := range found {
			if s, err := parseScope(one.URL); err == nil {
				choices = append(choices, source.Choice{Group: kind.label, Value: s.target(), Label: one.Name, Within: one.Within, Works: one.Works})
			}
		}
	}
	return choices, nil
}

// nameOf also makes sure that the scope exists, since a list of works for one that does not is merely empty.
func (c *Client) nameOf(ctx context.Context, s scope) (string, error) {
	found, err := get(ctx, c, free, s.target(), url.Values{"select": {s.kind.selection()}}, openalex.Scopes)
	if len(found) > 0 {
		return fmt.Sprintf("%s (OpenAlex %s)", found[0].Name, strings.ToLower(s.kind.label)), nil
	}
	if err == nil || listing.HasStatus(err, http.StatusNotFound) {
		err = fmt.Errorf("there is no %s %s; it may have been merged into another, so add it again by its name", strings.ToLower(s.kind.label), s.id)
	}
	return "", err
}

// searchOperators would make a name a wildcard, fuzzy or Boolean search, or an invalid one.
var searchOperators = strings.NewReplacer("*", " ", "?", " ", "~", " ", "!", " ", "|", " ", `"`, " ", "(", " ", ")", " ")

func searchWords(name string) string { return text.Tidy(searchOperators.Replace(name)) }
