package citation

import (
	"regexp"
	"strconv"
	"strings"

	"citewatch/domain/paper"
)

// label matches "[12]", "[Val19]", "(12)", "12." and "12 " before a name.
var label = regexp.MustCompile(`^(?:\[ ?(\d{1,4}|[^\]]{1,40}\d[a-z]?|\pL{1,8}\+?) ?\][.:]?|` +
	`\((\d{1,3})\)\.?|(\d{1,3}) ?[.)]|(\d{1,3}) ) ?(\D|\d+\pL|$)`)

// cutLabel parts an entry from the label by which the text cites it, if it has one.
func cutLabel(raw string) (name, entry string) {
	match := label.FindStringSubmatch(raw)
	if match == nil {
		return "", raw
	}
	return strings.Join(match[1:5], ""), strings.TrimSpace(raw[len(match[0])-len(match[5]):])
}

// WithoutLabel returns a printed reference without the "[12]" that it has in one paper only.
func WithoutLabel(raw string) string {
	_, entry := cutLabel(raw)
	return entry
}

const (
	maxMarkerBytes = 200
	maxRange       = 50
	// lookBehindBytes is room for the longest word in notCiting.
	lookBehindBytes = 12
)

var (
	// splitRange is the middle of "[3]–[5]".
	splitRange = regexp.MustCompile(`^[\])] ?\p{Pd} ?[\[(]`)
	labelRange = regexp.MustCompile(`^(\d+)[\p{Pd}−]+(\d+)$`)
	// notCiting is what stands before a number in brackets that names something else.
	notCiting = regexp.MustCompile(`(?i)(?:\b(?:eqs?|eqns?|equations?|formula|steps?|interval|range)\.?|[∈=×])\s?$`)
)

// labelStyle reads labels between a pair of brackets. An entry without a label has its place in the list.
func labelStyle(references []paper.Reference, opening, closing byte) style {
	entries := map[string]int{}
	for i, ref := range references {
		if name, _ := cutLabel(ref.Raw); name != "" {
			entries[strings.ReplaceAll(name, " ", "")] = i
		} else if _, taken := entries[strconv.Itoa(i+1)]; !taken {
			entries[strconv.Itoa(i+1)] = i
		}
	}
	return func(sentence string) []marker {
		var markers []marker
		for at := range len(sentence) {
			// "f(3)" is a function's value.
			if sentence[at] != opening || opening == '(' && at > 0 && sentence[at-1] != ' ' {
				continue
			}
			list, rest, closed := strings.Cut(sentence[at+1:min(len(sentence), at+maxMarkerBytes)], string(closing))
			if !closed {
				continue
			}
			if middle := splitRange.FindString(string(closing) + rest); middle != "" {
				last, _, _ := strings.Cut(rest[len(middle)-1:], string(closing))
				list += "-" + last
			}
			if cited := entriesIn(list, entries); len(cited) > 0 && !notCiting.MatchString(sentence[max(0, at-lookBehindBytes):at]) {
				for _, entry := range cited {
					markers = append(markers, marker{at, entry})
				}
			}
		}
		return markers
	}
}

// entriesIn reads a list such as "1, 3-5" or "7, Theorem 2". It returns nil if a number in it is no label,
// since the list is then something else.
func entriesIn(list string, entries map[string]int) []int {
	var cited []int
	for _, item := range strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ';' }) {
		item = strings.Join(strings.Fields(item), "")
		if entry, known := entries[item]; known {
			cited = append(cited, entry)
			continue
		}
		if item == "" || !isDigit(rune(item[0])) && item[0] != '-' {
			continue
		}
		bounds := labelRange.FindStringSubmatch(item)
		if bounds == nil {
			return nil
		}
		first, _ := strconv.Atoi(bounds[1])
		last, _ := strconv.Atoi(bounds[2])
		if last <= first || last-first > maxRange {
			return nil
		}
		for step := range last - first + 1 {
			entry, known := entries[strconv.Itoa(first+step)]
			if !known {
				return nil
			}
			cited = append(cited, entry)
		}
	}
	return cited
}
