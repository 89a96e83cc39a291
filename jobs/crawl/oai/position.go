package oai

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc64"
	"math/bits"

	"citewatch/domain/format/oai"
	"citewatch/jobs/crawl/listing"
)

// A position is how far a list has been read. Harvesters keep no state, so it travels in the cursor.
type position struct {
	Token   string `json:"token"`
	Pages   uint   `json:"pages"`
	Entries int    `json:"entries"`
	Total   int    `json:"total"`
	// Landmark is the fingerprint of the latest page whose number is a power of two.
	// A loop of any length comes back to one (Brent's method).
	Landmark uint64 `json:"landmark"`
}

// after returns the cursor that follows reply, which is empty at the end of the list.
func (at position) after(reply oai.Reply) (string, error) {
	if reply.Token == "" {
		if len(reply.Entries) == 0 && at.Entries < at.Total {
			return "", fmt.Errorf("the repository sent an empty page after %d of its %d records", at.Entries, at.Total)
		}
		return "", nil
	}
	mark := fingerprint(reply)
	if at.Pages > 0 && mark == at.Landmark {
		return "", errors.New("the repository's page tokens lead back to a page that it has already sent")
	}
	at.Token, at.Total = reply.Token, cmp.Or(reply.Total, at.Total)
	at.Entries += len(reply.Entries)
	at.Pages++
	if bits.OnesCount(at.Pages) == 1 {
		at.Landmark = mark
	}
	return listing.Cursor(at)
}

// fingerprint goes by a page's records where it can: some repositories repeat
// one token as they advance, and others mint new ones as they go in circles.
func fingerprint(reply oai.Reply) uint64 {
	var content []byte
	for _, entry := range reply.Entries {
		content = append(content, entry.Identifier...)
	}
	if len(content) == 0 {
		content = []byte(reply.Token)
	}
	return crc64.Checksum(content, crc64.MakeTable(crc64.ISO))
}
