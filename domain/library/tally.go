package library

import (
	"encoding/binary"
	"hash/crc32"

	"citewatch/domain/text"
)

// A tally says how often each stem occurs in a text. Postgres finds a count in it several times as fast as it
// could count in the text itself.
//
// Each stem takes five bytes: a key of four bytes that are all over 127, and then a count of at most 127. So a
// search for a key can only match at the start of one. Two stems may share a key, but only ranking reads the
// tally, so that cannot cause a false match.
const (
	tallyKeyBytes = 4
	maxTallied    = 127
)

func tallyKey(stem string) uint32 { return crc32.ChecksumIEEE([]byte(stem)) | 0x80808080 }

func tallyOf(tokens []text.Token) []byte {
	// The tally starts with four zeros. A missing key has position 0, which makes CountInAbstract read the last of them.
	tally, counts := make([]byte, tallyKeyBytes), map[string]int{}
	stems := tightStems(tokens)
	for _, token := range tokens {
		stems = append(stems, token.Stem)
	}
	for _, stem := range stems {
		counts[stem]++
	}
	for _, stem := range stems {
		if count := counts[stem]; count > 0 {
			tally = append(binary.BigEndian.AppendUint32(tally, tallyKey(stem)), byte(min(count, maxTallied)))
			counts[stem] = 0
		}
	}
	return tally
}

// CountInAbstract is the SQL for how often the abstract of a row w has a stem.
func (c *Condition) CountInAbstract(stem string) string {
	key := c.Parameter(binary.BigEndian.AppendUint32(nil, tallyKey(stem)))
	return `get_byte(w.abstract_tally, position(` + key + `::bytea IN w.abstract_tally) + 3)`
}
