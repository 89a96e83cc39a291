package pubmed

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"citewatch/domain/format/pubmed"
	"citewatch/jobs/crawl/listing"
)

const (
	// searchCap is the most ids that PubMed lists for one search, however it is paged.
	searchCap   = 9999
	highestPMID = 999_999_999
	dayLayout   = "2006/01/02"
)

// A part is a stretch of a window: some days or, when one day is over the cap, some of its PMIDs.
type part struct {
	From  time.Time `json:"from"`
	Until time.Time `json:"until"`
	Low   int       `json:"low,omitempty"`
	High  int       `json:"high,omitempty"`
	// Count is how many matches it had when last searched, which tells a failed search from an empty part.
	Count int `json:"count,omitempty"`
}

// term is the search for a part. It selects by creation date, because PubMed backdates the entry date of a late addition.
// It also selects by the day on which a record got its MeSH headings. That may be a year later, and a search
// by headings finds the record only from then on.
func (p part) term(query string) string {
	term := fmt.Sprintf("(%s) AND (%s:%s[crdt] OR %[2]s:%[3]s[mhda])", query, p.From.Format(dayLayout), p.Until.Format(dayLayout))
	if p.High > 0 {
		term += fmt.Sprintf(" AND %d:%d[uid]", p.Low, p.High)
	}
	return term
}

func (p part) isOneDay() bool { return !p.From.Before(p.Until) }

// halves splits p at its middle day, or else at the median of some of its PMIDs.
func (p part) halves(pmids []int) []part {
	first, second := p, p
	if p.isOneDay() {
		median := slices.Sorted(slices.Values(pmids))[len(pmids)/2]
		first.Low, first.High = max(p.Low, 1), median
		second.Low, second.High = median+1, cmp.Or(p.High, highestPMID)
	} else {
		first.Until = p.From.AddDate(0, 0, int(p.Until.Sub(p.From)/(24*time.Hour))/2)
		second.From = first.Until.AddDate(0, 0, 1)
	}
	return []part{first, second}
}

// narrow splits the first of parts, whose search gave found, until it is within the cap.
// It returns the parts that result and the search of the first.
func (c *Client) narrow(ctx context.Context, query string, parts []part, found pubmed.Search) ([]part, pubmed.Search, error) {
	for found.Count > searchCap {
		if len(found.PMIDs) == 0 {
			return nil, found, listing.ShortError(0, found.Count)
		}
		whole := parts[0]
		halves := whole.halves(found.PMIDs)
		first, err := c.search(ctx, halves[0].term(query), searchCap)
		if err != nil {
			return nil, found, err
		}
		second, err := c.search(ctx, halves[1].term(query), 0)
		if err != nil {
			return nil, found, err
		}
		isStuck := whole.isOneDay() && max(first.Count, second.Count) >= found.Count
		if isStuck || first.Count+second.Count < found.Count {
			return nil, found, fmt.Errorf("the search has %d matches from %s to %s, PubMed lists at most %d, "+
				"and its halves count %d and %d; narrow the search",
				found.Count, whole.From.Format(time.DateOnly), whole.Until.Format(time.DateOnly), searchCap, first.Count, second.Count)
		}
		halves[0].Count, halves[1].Count = first.Count, second.Count
		parts = append(halves, parts[1:]...)
		found = first
	}
	return parts, found, nil
}
