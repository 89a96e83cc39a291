package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"citewatch/domain/paper"
	"citewatch/domain/query"
)

// A percolator is the address of a throwaway index in a local OpenSearch.
type percolator string

// timePercolator returns the percolator's rate at its better batch size, and its number of matches.
func timePercolator(ctx context.Context, address string, queries []query.Query, papers []paper.Record) (best float64, matches int, err error) {
	p := percolator(strings.TrimSuffix(address, "/") + "/citewatch-" + strings.ToLower(rand.Text()))
	if err := p.call(ctx, http.MethodPut, "", percolatorSettings, nil); err != nil {
		return 0, 0, err
	}
	// The index is deleted after a failure or a Ctrl-C too.
	defer func() { err = errors.Join(err, p.call(context.WithoutCancel(ctx), http.MethodDelete, "", "", nil)) }()
	if err := p.store(ctx, queries); err != nil {
		return 0, 0, err
	}
	for _, size := range []int{smallBatch, len(papers)} {
		rate, err := fastest(len(papers), func() (float64, error) {
			return timed(func() (err error) {
				matches, err = p.match(ctx, papers, size)
				return err
			})
		})
		if err != nil {
			return 0, 0, err
		}
		best = max(best, rate)
	}
	return best, matches, nil
}

// smallBatch is tried beside one batch of all papers, since either can be the quicker.
const smallBatch = 500

const percolatorSettings = `{
	"settings": {"number_of_replicas": 0, "analysis": {
		"tokenizer": {"words": {"type": "pattern", "pattern": "[^\\p{L}\\p{N}]+"}},
		"filter": {"stem": {"type": "stemmer", "language": "porter2"}, "start": {"type": "edge_ngram", "min_gram": 7, "max_gram": 7}},
		"analyzer": {"stems": {"tokenizer": "words", "filter": ["lowercase", "asciifolding", "stem"]},
		             "starts": {"tokenizer": "words", "filter": ["lowercase", "asciifolding", "start"]}}}},
	"mappings": {"properties": {"query": {"type": "percolator"},
		"title": {"type": "text", "analyzer": "stems", "fields": {"start": {"type": "text", "analyzer": "starts"}}},
		"abstract": {"type": "text", "analyzer": "stems", "fields": {"start": {"type": "text", "analyzer": "starts"}}}}}}`

func (p percolator) store(ctx context.Context, queries []query.Query) error {
	var bulk strings.Builder
	for _, q := range queries {
		bulk.WriteString("{\"index\": {}}\n{\"query\": " + percolatorQuery(q) + "}\n")
	}
	var stored struct{ Errors bool }
	if err := p.call(ctx, http.MethodPost, "/_bulk?refresh=true", bulk.String(), &stored); err != nil {
		return err
	}
	if stored.Errors {
		return errors.New("OpenSearch refused some of the queries")
	}
	// The percolator is quickest with a single segment.
	if err := p.call(ctx, http.MethodPost, "/_forcemerge?max_num_segments=1", "", nil); err != nil {
		return err
	}
	return p.call(ctx, http.MethodPost, "/_refresh", "", nil)
}

// percolatorQuery translates phrases, prefixes, AND, OR and NOT, which is all that the stored queries use.
func percolatorQuery(q query.Query) string {
	var must, mustNot, should []string
	switch q := q.(type) {
	case query.Phrase:
		for section := range q.In.All() {
			field, words := section.String(), q.Typed
			if patterns := q.Words[0].Patterns; patterns != nil {
				field, words = field+".start", patterns[0].Start
			}
			should = append(should, fmt.Sprintf(`{"match_phrase": {%q: %q}}`, field, words))
		}
	case query.AnyOf:
		for _, part := range q {
			should = append(should, percolatorQuery(part))
		}
	case query.All:
		for _, part := range q {
			if excluded, ok := part.(query.Not); ok {
				mustNot = append(mustNot, percolatorQuery(excluded.Query))
			} else {
				must = append(must, percolatorQuery(part))
			}
		}
	}
	return fmt.Sprintf(`{"bool": {"must": [%s], "must_not": [%s], "should": [%s]}}`,
		strings.Join(must, ","), strings.Join(mustNot, ","), strings.Join(should, ","))
}

func (p percolator) match(ctx context.Context, papers []paper.Record, batch int) (matches int, err error) {
	type document struct {
		Title    string `json:"title"`
		Abstract string `json:"abstract"`
	}
	for some := range slices.Chunk(papers, batch) {
		documents := make([]document, len(some))
		for i, r := range some {
			documents[i] = document{r.Title, r.Abstract}
		}
		list, err := json.Marshal(documents)
		if err != nil {
			return 0, err
		}
		var reply struct {
			Hits struct {
				Hits []struct {
					Fields struct {
						Slots []int `json:"_percolator_document_slot"`
					}
				}
			}
		}
		search := fmt.Sprintf(`{"size": 10000, "_source": false,
			"query": {"constant_score": {"filter": {"percolate": {"field": "query", "documents": %s}}}}}`, list)
		if err := p.call(ctx, http.MethodPost, "/_search", search, &reply); err != nil {
			return 0, err
		}
		for _, hit := range reply.Hits.Hits {
			matches += len(hit.Fields.Slots)
		}
	}
	return matches, nil
}

// call sends one request, and decodes the answer into reply unless that is nil.
func (p percolator) call(ctx context.Context, method, path, body string, reply any) error {
	request, err := http.NewRequestWithContext(ctx, method, string(p)+path, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("OpenSearch answers %s: %.300s", response.Status, bytes.TrimSpace(content))
	}
	if err != nil || reply == nil {
		return err
	}
	return json.Unmarshal(content, reply)
}
