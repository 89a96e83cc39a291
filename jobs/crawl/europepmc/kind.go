package europepmc

import (
	"net/url"
	"strings"

	"citewatch/domain/format/pubmed"
	"citewatch/domain/source"
	"citewatch/domain/text"
)

const maxNameLength = 80

// Kind implements harvest.Harvester.
func (*Client) Kind() source.Kind {
	return source.Kind{
		Name:     "europepmc",
		Service:  service.Name,
		Label:    "Europe PMC search",
		Covers:   "New matches in PubMed, PubMed Central and the life sciences' preprint servers, with abstracts and without references.",
		Prompt:   "Search, or the address of its results",
		Example:  `"sea otter" AND SRC:PPR`,
		Schedule: "50 6 * * *",
		Parse:    parseTarget,
	}
}

func parseTarget(input string) (source.Target, error) {
	query := text.Tidy(input)
	if address, err := url.Parse(query); err == nil && strings.TrimPrefix(address.Host, "www.") == "europepmc.org" {
		query = text.Tidy(address.Query().Get("query"))
	}
	if err := pubmed.CheckQuery(query); err != nil {
		return source.Target{}, err
	}
	return source.Target{Value: query, Name: "Europe PMC: " + text.Shorten(query, maxNameLength)}, nil
}
