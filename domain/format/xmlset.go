package format

import (
	"regexp"
	"strings"

	"citewatch/domain/format/entry"
)

// xmlSet reads a long run of elements a few at a time, each few as a document with the same start.
// element is a pattern for their name.
func xmlSet(root, element string, parse documentParser) entry.Parser {
	opening := regexp.MustCompile(`<` + element + `[\s>]`)
	between := regexp.MustCompile(`</` + element + `>\s*(<)` + element + `[\s>]`)
	lastElement := func(text string) int {
		// Searching from the end is much quicker than finding them all.
		for tail := 16 << 10; ; tail *= 4 {
			from := max(0, len(text)-tail)
			if found := between.FindAllStringSubmatchIndex(text[from:], -1); found != nil {
				return from + found[len(found)-1][2]
			} else if from == 0 {
				return 0
			}
		}
	}
	return func(s *entry.Stream) error {
		prolog := ""
		for p := range s.Pieces(lastElement) {
			document := prolog + p.Text
			if !p.IsLast {
				document += "</" + root + ">"
				if prolog == "" {
					prolog = "<" + root + ">"
					if first := opening.FindStringIndex(p.Text); first != nil {
						prolog = strings.ReplaceAll(p.Text[:first[0]], "\n", " ")
					}
				}
			}
			records, problems, err := parse([]byte(document))
			if err != nil {
				return fromLine(p, err)
			}
			s.AddPiece(p, records, problems)
		}
		return nil
	}
}
