package addbox

import (
	"regexp"
	"slices"
	"strings"

	"citewatch/domain/invalid"
	"citewatch/domain/query/strategy"
)

// MaxItems keeps the questions to one page. A longer list of papers is an import.
const MaxItems = 100

var (
	// bibliography is the start of a BibTeX, RIS, PubMed or EndNote record.
	bibliography = regexp.MustCompile(`(?m)^(?:@[a-zA-Z]+ ?\{|TY +- |PMID- |%0 )`)
	bullet       = regexp.MustCompile(`^(?:\[\d{1,3}\]\s*|\(?\d{1,3}[.)]\s+|[-*•–]\s+)`)
	// operatorFirst and operatorLast mark a query that goes on over the end of a line.
	operatorFirst = regexp.MustCompile(`^(?:(?:AND|OR|NOT)(?:$|[\s("])|\))`)
	operatorLast  = regexp.MustCompile(`(?:^|\s)(?:AND|OR|NOT)$|\($`)
)

// Read cuts what was typed into items, and says what each may be. An item that is typed twice is returned once.
func Read(typed string) ([]Item, error) {
	typed = strategy.Tidy(typed)
	if bibliography.MatchString(typed) {
		return nil, invalid.Input("This looks like a bibliography file. Paste it under Profiles → Import a library, which reads those.")
	}
	var items []Item
	lines, search := cutStrategy(strings.Split(typed, "\n"))
	if search != "" {
		items = append(items, readQuery(search))
	}
	for _, line := range joinWrapped(lines) {
		for _, item := range readLine(bullet.ReplaceAllString(line, "")) {
			if !slices.ContainsFunc(items, item.repeats) {
				items = append(items, item)
			}
		}
		if len(items) > MaxItems {
			return nil, invalid.Input(
				"The box takes up to %d things at a time. Paste a longer list of papers under Profiles → Import a library.", MaxItems)
		}
	}
	if len(items) == 0 {
		return nil, invalid.Input("Type some keywords, a sentence, a name or an address, or paste some DOIs.")
	}
	if len(items) > 1 {
		// A sentence among other lines may be only part of one, so a list is always shown before it is added.
		for at := range items {
			items[at].sure = false
		}
	}
	return items, nil
}

func (i Item) repeats(other Item) bool {
	return i.Text == other.Text || len(i.Options) == 1 && len(other.Options) == 1 && i.Options[0].Draft == other.Options[0].Draft
}

// cutStrategy takes a database's search strategy out of some lines, since its own lines refer to each other and must stay together.
// A bare number stays with it: a pasted history has its counts on lines of their own.
func cutStrategy(lines []string) (others []string, search string) {
	var own []string
	for _, line := range lines {
		if slices.ContainsFunc(strings.Fields(joinLabels(line)), isPlainlyIdentifier) {
			others = append(others, line)
		} else {
			own = append(own, line)
		}
	}
	search = strings.Trim(strings.Join(own, "\n"), "\n")
	if !strings.Contains(search, "\n") || strategy.Detect(search) == strategy.Own {
		return lines, ""
	}
	return others, search
}

// joinWrapped puts the lines of one query together, and drops blank ones.
func joinWrapped(lines []string) (joined []string) {
	for _, line := range lines {
		last := len(joined) - 1
		switch {
		case line == "":
		case last >= 0 && (operatorFirst.MatchString(line) || operatorLast.MatchString(joined[last])):
			joined[last] += " " + line
		default:
			joined = append(joined, line)
		}
	}
	return joined
}
