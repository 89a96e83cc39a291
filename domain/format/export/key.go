package export

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"

	"citewatch/domain/format/reply"
	"citewatch/domain/paper"
	"citewatch/domain/text"
)

var unfitForKey = regexp.MustCompile(`[^a-z0-9]`)

// A citationKeys counts the uses of each citation key.
type citationKeys map[string]int

// next returns a key such as "mork2031moss", and "mork2031moss-2" for the next that would have it.
func (k citationKeys) next(r paper.Record) string {
	surname := paper.ParseName(reply.First(r.Authors)).Surname
	word := reply.First(slices.DeleteFunc(text.Words(r.Title), text.IsStopWord))
	key := cmp.Or(unfitForKey.ReplaceAllString(surname+yearOf(r)+word, ""), "paper")
	if k[key]++; k[key] > 1 {
		key += "-" + strconv.Itoa(k[key])
	}
	return key
}
