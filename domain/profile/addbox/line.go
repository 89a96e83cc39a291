package addbox

import (
	"regexp"
	"slices"
	"strings"

	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/domain/text"
)

var (
	// schemeLabel is a label such as "DOI: " or "PMID ", with the character before it and the start of the identifier after it.
	schemeLabel = regexp.MustCompile(`(?i)(^|[\s,;(\["])(doi|arxiv|pmid|orcid|pmcid)s?(?: ?id)?(?: ?[:=] ?| )(\d|[a-z.-]+/\d|https?:|pmc\d)`)
	// arXivClass is the "[cs.CL]" after an arXiv id.
	arXivClass = regexp.MustCompile(`(\d) ?\[[a-z-]+(?:\.[A-Za-z-]+)?\]`)
	separated  = regexp.MustCompile(`[,;|\t]*[^,;|\t]+`)
	year       = regexp.MustCompile(`(?:^|[\s(])(?:19|20)\d\d[a-z]?(?:$|[\s).,;:])`)
)

const separators = ",;|\t "

// joinLabels makes one word of each identifier with its label, and two of a Markdown link.
func joinLabels(line string) string {
	line = arXivClass.ReplaceAllString(strings.ReplaceAll(line, "](http", "] (http"), "$1")
	return schemeLabel.ReplaceAllString(line, "$1$2:$3")
}

// readLine reads a line, which may have several identifiers, and words between them.
func readLine(line string) []Item {
	if paper.ParseAuthorID(line) != "" { // an ORCID may be written with spaces
		return []Item{readIdentifier(line)}
	}
	cells := cellsOf(joinLabels(line))
	if reference, ok := readReference(line, cells); ok {
		return []Item{reference}
	}
	var items []Item
	words := ""
	for _, cell := range cells {
		named := identifiersIn(cell, len(cells) == 1)
		if len(named) == 0 {
			words += cell
			continue
		}
		items = slices.Concat(items, readWords(text.Tidy(strings.Trim(words, separators))), named)
		words = ""
	}
	if len(items) == 0 {
		words = line
	}
	return append(items, readWords(text.Tidy(strings.Trim(words, separators)))...)
}

// cellsOf cuts a line before each separator, but for one within a DOI or an address, as in "….3.0.CO;2-Z".
func cellsOf(line string) (cells []string) {
	for _, cell := range separated.FindAllString(line, -1) {
		last := len(cells) - 1
		if last >= 0 && continuesIdentifier(cells[last], cell) {
			cells[last] += cell
		} else {
			cells = append(cells, cell)
		}
	}
	return cells
}

// continuesIdentifier reports whether a cell is the rest of a DOI or an address that ends the cell before it.
func continuesIdentifier(before, cell string) bool {
	rest := strings.TrimLeft(cell, ",;|")
	if rest == "" || rest[0] == ' ' || rest[0] == '\t' || strings.HasSuffix(before, " ") {
		return false
	}
	lastWord := before[strings.LastIndexAny(before, " \t")+1:]
	firstWord, _, _ := strings.Cut(rest, " ")
	if strings.Contains(lastWord, "?") && isNumber(firstWord) { // "?ids=12345,23456"
		return true
	}
	return strings.Contains(lastWord, "/") && isPlainlyIdentifier(lastWord) && !isIdentifier(firstWord)
}

// identifiersIn returns the items of a cell that has identifiers. Among other words a number is no PMID.
func identifiersIn(cell string, wholeLine bool) (items []Item) {
	cell = strings.Trim(cell, separators)
	words := slices.DeleteFunc(strings.Fields(cell), func(word string) bool { return word == "and" || word == "&" || trimPunctuation(word) == "" })
	if !slices.ContainsFunc(words, func(word string) bool { return !isIdentifier(word) }) {
		for _, word := range words {
			items = append(items, readIdentifier(word))
		}
		if wholeLine && len(words) == 1 && isNumber(words[0]) {
			items[0].offer(profile.Keywords, words[0])
		}
		return items
	}
	for _, word := range words {
		if isPlainlyIdentifier(word) && !isBareHost(word) {
			items = append(items, readIdentifier(word))
		}
	}
	// The other words are most often its title or its owner's name. They may be more than that, so the user is asked.
	for at := range items {
		items[at].sure = false
	}
	if len(items) == 1 {
		items[0].Text = cell
		if isProse(cell) {
			items[0].offer(profile.Description, cell)
		}
	}
	return items
}

// readReference reads a line as one printed reference with an identifier. Its commas then do not separate items.
func readReference(line string, cells []string) (Item, bool) {
	var papers []Item
	prose := ""
	for _, cell := range cells {
		for word := range strings.FieldsSeq(cell) {
			if isPlainlyIdentifier(word) && !isBareHost(word) {
				papers = append(papers, readIdentifier(word))
			} else {
				prose += " " + word
			}
		}
	}
	const fewestWords = 5
	if len(papers) == 0 || !year.MatchString(prose) || len(strings.Fields(prose)) < fewestWords || !namesOnePaper(papers) {
		return Item{}, false
	}
	return Item{Text: text.Tidy(line), Options: papers[0].Options}, true
}

// namesOnePaper holds for a DOI with a PMID, as PubMed prints them, but not for two DOIs.
func namesOnePaper(items []Item) bool {
	var schemes []paper.Scheme
	for _, item := range items {
		if item.Refused() {
			continue // such as a PMCID
		}
		scheme := paper.ID(item.Options[0].Value).Scheme()
		if !item.Offers(profile.Seed) || slices.Contains(schemes, scheme) {
			return false
		}
		schemes = append(schemes, scheme)
	}
	return !items[0].Refused()
}
