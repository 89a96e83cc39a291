package openalex

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"citewatch/domain/format/openalex"
	"citewatch/domain/paper"
	"citewatch/jobs/crawl/listing"
)

// An Author is one of OpenAlex's author profiles. One person may have several.
type Author = openalex.Author

// ErrUnknownAuthor is OpenAlex's definite answer that it has no such author.
var ErrUnknownAuthor = errors.New("no such author; if the profile was merged into another, pick the person again by name")

// Author returns the profile with an ORCID or an OpenAlex author id, and costs nothing.
func (c *Client) Author(ctx context.Context, id paper.ID) (Author, error) {
	key := id.Value()
	if id.Scheme() == paper.ORCID {
		key = "orcid:" + key
	}
	var authors []Author
	var err error
	if id.Scheme() == paper.ORCID || id.Scheme() == paper.OpenAlexAuthor {
		authors, err = get(ctx, c, free, "authors/"+key, url.Values{"select": {openalex.AuthorFields}}, openalex.Authors)
	}
	if len(authors) > 0 {
		return authors[0], nil
	}
	if err == nil || listing.HasStatus(err, http.StatusNotFound) {
		err = ErrUnknownAuthor
	}
	return Author{}, withServiceName(err)
}

// SearchAuthors returns up to 25 profiles that fit a name, the best first. It costs ten times as much as a page of works.
func (c *Client) SearchAuthors(ctx context.Context, name string) ([]Author, error) {
	name = searchWords(paper.GivenFirst(name))
	if name == "" {
		return nil, nil
	}
	query := url.Values{"search": {name}, "per_page": {"25"}, "select": {openalex.AuthorFields}}
	authors, err := get(ctx, c, searchPrice, "authors", query, openalex.Authors)
	if err != nil {
		return nil, withServiceName(err)
	}
	return authors, nil
}
