package pubmed

import (
	"citewatch/domain/format/pubmed"
	"citewatch/domain/source"
	"citewatch/domain/text"
)

const maxNameLength = 80

// Kind implements harvest.Harvester.
func (*Client) Kind() source.Kind {
	return source.Kind{
		Name:     "pubmed",
		Service:  serviceName,
		Label:    "PubMed search",
		Covers:   "Every new PubMed record that matches a search, with abstracts, and with references where the publisher supplies them.",
		Prompt:   "Search, or the address of its results",
		Example:  `"sea otter"[tiab] AND diet`,
		Schedule: "30 6 * * *",
		Parse: func(input string) (source.Target, error) {
			query, err := pubmed.QueryOf(input)
			if err != nil {
				return source.Target{}, err
			}
			return source.Target{Value: query, Name: "PubMed: " + text.Shorten(query, maxNameLength)}, nil
		},
	}
}
