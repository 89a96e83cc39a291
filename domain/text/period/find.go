package period

import (
	"iter"
	"regexp"
	"strconv"
	"strings"

	"citewatch/domain/paper"
)

// A Mention is a time expression in a text.
type Mention struct {
	Period
	Start, End int // byte offsets
}

const (
	year  = `(?:1[6-9]|20)\d\d`
	month = `(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|` +
		`Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\.?`
	day = `\d\d?(?:st|nd|rd|th)?`
)

var (
	expression = regexp.MustCompile(`\b(?:` +
		`(?P<date>` + year + `-\d\d-\d\d|` + day + ` (?:of )?` + month + `,? ` + year + `|` + month + ` (?:` + day + `,? |of )?` + year + `)` +
		`|(?:(?P<part>(?i:early|mid|late))[ -])?(?:` +
		`(?P<decade>(?:1[6-9]|20)\d0)['’]?s` +
		`|(?P<century>1[7-9]|2[01])(?:th|st)[ -](?i:century)` +
		`|(?P<year>` + year + `)(?:[-–/](?P<short>\d\d)|[a-f])?))\b`)
	// A number with a unit, or after an equals sign, is no year.
	unit = regexp.MustCompile(`^(?:[.,]\d\d?\b|%| ?(?:[kmnµμ]?[mgsl]|bp|k?Hz|rpm|px|K)\b|` +
		` (?:patients|participants|samples|words|sentences|images|times|cells|people|years)\b)`)
	notTime  = regexp.MustCompile(`(?:[=$€£#] ?|\d\.)$`)
	rangeGap = regexp.MustCompile(`^ ?(?:[-–—]+|to|until|through) ?(?:the )?$`)
)

// MayMention is a quick test of a text, or of its words or stems. If it fails, the text has no time expression.
func MayMention(s string) bool { return nextNumber(s, 0) >= 0 }

// nextNumber returns the offset of the next number that starts as a year or a century does, or -1.
func nextNumber(s string, from int) int {
	isDigit := func(at int) bool { return at >= 0 && '0' <= s[at] && s[at] <= '9' }
	for at := from; at+4 <= len(s); at++ {
		if !isDigit(at) || isDigit(at-1) {
			continue
		}
		century, rest := s[at:at+2], s[at+2:at+4]
		if "16" <= century && century <= "21" && (isDigit(at+2) && isDigit(at+3) || rest == "th" || rest == "st") {
			return at
		}
	}
	return -1
}

// expressions yields the groups of each match. The pattern is slow, and so is tried only around likely numbers.
func expressions(s string) iter.Seq2[Mention, func(group string) string] {
	const reach = len("the 30th of September, ")
	return func(yield func(Mention, func(string) string) bool) {
		read := 0
		for number := nextNumber(s, 0); number >= 0; number = nextNumber(s, max(read, number+1)) {
			from := max(read, number-reach)
			near := s[from:min(len(s), number+reach)]
			at := expression.FindStringSubmatchIndex(near)
			if at == nil || from+at[0] > number || from+at[1] < number {
				continue
			}
			read = from + at[1]
			if !yield(Mention{Start: from + at[0], End: read}, func(group string) string {
				i := 2 * expression.SubexpIndex(group)
				return near[max(0, at[i]):max(0, at[i+1])]
			}) {
				return
			}
		}
	}
}

// Find returns the time expressions of an English text in order: days, months, years, decades
// and centuries, the early, mid or late part of the last three, and ranges from one to another.
func Find(s string) []Mention {
	var mentions []Mention
	for m, group := range expressions(s) {
		const unitBytes, signBytes = 30, 4 // as much as the two patterns can match
		if unit.MatchString(s[m.End:min(len(s), m.End+unitBytes)]) || notTime.MatchString(s[max(0, m.Start-signBytes):m.Start]) {
			continue
		}
		if bare := s[m.Start:m.End] == group("year"); bare && isCount(s, m) {
			continue
		}
		m.Period = periodOf(group)
		if last := len(mentions) - 1; last >= 0 && isRange(s, mentions[last], m) {
			mentions[last].Until, mentions[last].End = m.Until, m.End
		} else {
			mentions = append(mentions, m)
		}
	}
	return mentions
}

func isRange(s string, first, second Mention) bool {
	gap := s[first.End:second.Start]
	between := gap == " and " && strings.HasSuffix(strings.ToLower(s[max(0, first.Start-len("between ")):first.Start]), "between ")
	return second.Until.After(first.Until) && (between || rangeGap.MatchString(gap))
}

func periodOf(group func(name string) string) Period {
	number := func(name string) int {
		n, _ := strconv.Atoi(group(name)) // a group that is absent is 0
		return n
	}
	first, length := number("year"), 1
	switch short := number("short"); {
	case group("date") != "":
		date, _ := paper.ParseDate(group("date")) // a day that is not in the calendar leaves its month or year
		p, _ := Of(date)
		return p
	case group("decade") != "":
		first, length = number("decade"), 10
	case group("century") != "":
		first, length = 100*(number("century")-1), 100
	case short > first%100:
		length = short - first%100 + 1
	}
	return partOf(years(first, first+length-1), length, strings.ToLower(group("part")))
}

// partOf takes the parts to overlap: the early 1990s are 1990 to 1993, the mid 1993 to 1996, and the late 1996 to 1999.
func partOf(whole Period, years int, part string) Period {
	skippedTenths, known := map[string]int{"early": 0, "mid": 3, "late": 6}[part]
	if !known {
		return whole
	}
	months := 12 * years
	return Period{whole.From.AddDate(0, months*skippedTenths/10, 0), whole.From.AddDate(0, months*(skippedTenths+4)/10, 0)}
}
