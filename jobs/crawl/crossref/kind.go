package crossref

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"citewatch/domain/source"
	"citewatch/domain/text"
)

// Kind implements harvest.Harvester.
func (*Client) Kind() source.Kind {
	return source.Kind{
		Name:     "journal",
		Service:  serviceName,
		Label:    "Journal",
		Covers:   "A journal's new articles as Crossref registers them, with abstracts and references where the publisher deposits them.",
		Prompt:   "Journal name or ISSN",
		Example:  "2050-084X",
		Schedule: "40 5 * * *",
		Parse:    parseTarget,
	}
}

var issnForm = regexp.MustCompile(`^(?:[EP]?-?ISSN:? ?)?(\d{4})[-–‐ ]?(\d{3}[\dX])$`)

func parseTarget(input string) (source.Target, error) {
	input = text.Tidy(input)
	issn := issnIn(input)
	switch {
	case issn != "" && !checkDigitFits(issn):
		return source.Target{}, fmt.Errorf("%s is not an ISSN: its last digit does not fit the others, so one is mistyped", issn)
	case issn != "":
		return source.Target{Value: issn, Name: "Journal " + issn}, nil
	case len(text.Words(input)) == 0, strings.Contains(input, "://"):
		return source.Target{}, errors.New("enter the journal's name or its ISSN")
	}
	return source.Target{Value: input, Name: input}, nil
}

// issnIn returns target as "1234-567X", or "" if it is a name.
func issnIn(target string) string {
	match := issnForm.FindStringSubmatch(strings.ToUpper(target))
	if match == nil {
		return ""
	}
	return match[1] + "-" + match[2]
}

func checkDigitFits(issn string) bool {
	sum := 0
	for i, digit := range strings.ReplaceAll(issn, "-", "") {
		sum += (8 - i) * strings.IndexRune("0123456789X", digit)
	}
	return sum%11 == 0
}
