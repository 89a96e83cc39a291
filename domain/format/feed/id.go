package feed

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"strings"

	"citewatch/domain/format/link"
	"citewatch/domain/paper"
	"citewatch/domain/text"
)

// shortestGUID keeps out placeholders such as "0" and "null", even in a poll where just one item has it.
const shortestGUID = 8

// withStableIDs replaces the guid in each Record.ID by the least that tells the item from the others:
// the guid, or else the title and DOI, or else those and the link. It drops repeated items.
func withStableIDs(items []Item, site *url.URL) []Item {
	titlesByGUID, linksByTitle := valuesByKey{}, valuesByKey{}
	for _, item := range items {
		titlesByGUID.add(usableGUID(item.Record, site), digest(item.Record, ""))
		linksByTitle.add(digest(item.Record, ""), item.Record.URL)
	}
	var identified []Item
	seen := map[string]bool{}
	for _, item := range items {
		r := &item.Record
		switch guid, title := usableGUID(*r, site), digest(*r, ""); {
		case guid != "" && len(titlesByGUID[guid]) == 1:
			r.ID = guid
		case len(linksByTitle[title]) == 1:
			r.ID = title
		default:
			r.ID = digest(*r, r.URL)
		}
		if !seen[r.ID] {
			seen[r.ID] = true
			identified = append(identified, item)
		}
	}
	return identified
}

// valuesByKey holds the different values that each key has.
type valuesByKey map[string]map[string]bool

func (r valuesByKey) add(key, value string) {
	if r[key] == nil {
		r[key] = map[string]bool{}
	}
	r[key][value] = true
}

// usableGUID lets the link stand in for a missing guid, and returns "" for one that cannot be the item's own.
func usableGUID(r paper.Record, site *url.URL) string {
	guid := cmp.Or(r.ID, r.URL)
	if address := link.Resolve(nil, guid); address != nil {
		guid = address.String()
	}
	if len(guid) < shortestGUID || site != nil && guid == site.String() {
		return ""
	}
	return guid
}

func digest(r paper.Record, address string) string {
	sum := sha256.Sum256([]byte(strings.Join(append(text.Words(r.Title), r.DOI, address), " ")))
	return fmt.Sprintf("%x", sum[:16])
}
