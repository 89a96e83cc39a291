package profile

import (
	"strings"

	"citewatch/domain/format/link"
	"citewatch/domain/invalid"
	"citewatch/domain/paper"
	"citewatch/domain/text"
)

// MaxWorks is how many seeds, and how many tracked citations, one user may have. It leaves room for a whole imported library.
const MaxWorks = 50_000

// A seed has no hits. The package relevance scores papers against all of a profile's seeds together.
func seedRules() rules {
	return rules{limit: MaxWorks, parse: parseWork, aboutWork: true, suggests: true}
}

func parseWork(typed string) (string, error) {
	given := strings.TrimPrefix(typed, string(paper.Page)+":")
	id := paper.ParseID(given)
	if address := link.Resolve(nil, given); id == "" && address != nil && given == typed {
		id = link.ID(address)
	}
	if id == "" {
		id = paper.PageID(given)
	}
	if id == "" || len(id) > maxAddressBytes {
		return "", invalid.Input("“%s” is not a DOI, an arXiv id, a PMID or the address of a paper.", text.Shorten(typed, 200))
	}
	return string(id), nil
}
