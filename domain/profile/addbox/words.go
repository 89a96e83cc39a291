package addbox

import (
	"regexp"
	"slices"
	"strings"

	"citewatch/domain/citation"
	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/domain/query/strategy"
	"citewatch/domain/text"
)

var (
	// operator is what only a query has. Quotation marks and brackets are also found in titles and sentences.
	operator = regexp.MustCompile(`(?:^|[\s)"])(?:AND|OR|NOT|(?:NEAR|PRE)(?:/\d+)?)(?:$|[\s("])` +
		`|\*` + // a wildcard
		`|(?:^|\s)-[\pL"(]` + // an excluded word
		`|(?i:\b(?:(?:all)?in)?(?:title|abstract|body|header|venue|any|author|purpose|text)):\S`) // a field
	question = regexp.MustCompile(`^(?:how|what|why|whether|which)\s|\?$`)
	// authorsFirst is how a printed reference starts.
	authorsFirst = regexp.MustCompile(`^(?:\p{Lu}\. ?\p{Lu}` + // I. Mörk
		`|(?:\p{Ll}+ ){0,2}\p{Lu}[\pL'’-]+(?:, \p{Lu}| \p{Lu}{1,3}[,.]| et al)` + // Mörk, I. or van der Berg J,
		`|\p{Lu}\pL+ \p{Lu}[\pL'’-]+(?:,| and| et al))`) // Ida Mörk and
	byWhom     = regexp.MustCompile(`^(?i:(?:new )?(?:papers|articles|publications|anything) )?by `)
	citingWhom = regexp.MustCompile(`^(?i:(?:(?:new )?(?:papers|articles|anything) )?(?:citing|that cites?|citations (?:of|to))) `)
	listMark   = regexp.MustCompile(`\s*[,;|]\s*`)
)

// readWords reads text that has no identifier. It may be a list of names or of terms.
func readWords(typed string) []Item {
	if strings.Trim(typed, "[]{}") == "" {
		return nil
	}
	if operator.MatchString(typed) && !isProse(typed) || strategy.Detect(typed) != strategy.Own {
		return []Item{readQuery(typed)}
	}
	if title := referenceTitle(typed); title != "" {
		problem := "This reads as a reference, and the library has no paper called “" + text.Shorten(title, 200) + "”. Give its DOI, arXiv id or PMID."
		return []Item{{Text: typed, Title: title, Problem: problem}}
	}
	parts := namesIn(typed)
	if parts == nil {
		parts = termsIn(typed)
	}
	items := make([]Item, len(parts))
	for at, part := range parts {
		items[at] = readPhrase(part)
	}
	return items
}

func readQuery(typed string) Item {
	item := Item{Text: typed}
	item.offer(profile.Keywords, typed)
	if !strings.Contains(typed, "\n") && isProse(typed) { // a sentence can look like a database's syntax by chance
		item.Title = typed
		item.offer(profile.Description, typed)
	}
	return item
}

func referenceTitle(typed string) string {
	const longest = 2000
	if len(typed) > longest || !year.MatchString(typed) || !authorsFirst.MatchString(typed) || !strings.Contains(typed, ". ") {
		return ""
	}
	if reference := citation.Parse(typed); len(reference.Authors) > 0 {
		return reference.Title
	}
	return ""
}

// termsIn cuts "otters, kelp forests, urchins" at its commas. Anything else stays whole.
func termsIn(typed string) []string {
	const longestTerm = 4
	terms := slices.DeleteFunc(listMark.Split(typed, -1), func(term string) bool { return term == "" })
	isTerm := func(term string) bool {
		words := strings.Fields(term)
		return len(words) <= longestTerm && !slices.ContainsFunc(words, isFiller) &&
			strings.Count(term, `"`)%2 == 0 && strings.Count(term, "(") == strings.Count(term, ")")
	}
	if len(terms) < 2 || commaInTerm.MatchString(typed) || slices.ContainsFunc(terms, func(term string) bool { return !isTerm(term) }) {
		return []string{typed}
	}
	return terms
}

// commaInTerm is the comma of "10,000" and "1,3-butadiene".
var commaInTerm = regexp.MustCompile(`\d,\d`)

func isFiller(word string) bool {
	return word == "a" || word == "I" || word == "my" || word != strings.ToUpper(word) && text.IsStopWord(text.Fold(word))
}

// isProse holds for words that run as a sentence or a title does.
func isProse(typed string) bool {
	// A few words are prose if a small word such as "the" is among them. It takes more without one, since keywords can be many too.
	const fewestWithFiller, fewestWithout = 5, 8
	if strings.Contains(typed, " AND ") || strings.Contains(typed, " OR ") || strings.Contains(typed, " NOT ") {
		return false
	}
	words := strings.Fields(typed)
	hasFiller := slices.ContainsFunc(words, func(word string) bool { return isFiller(word) && word != "or" && word != "and" && word != "not" })
	if len(words) >= fewestWithFiller && hasFiller {
		return true
	}
	return len(words) >= fewestWithout && !operator.MatchString(typed) && strategy.Detect(typed) == strategy.Own
}

// readPhrase reads a few words, a name, a title or a sentence.
func readPhrase(typed string) Item {
	item := Item{Text: typed}
	words := strings.Fields(typed)
	if len(words) > 1 {
		item.Title = typed
	}
	hasPreamble := profile.SubjectOf(typed) != typed
	rest := strings.TrimSpace(profile.SubjectOf(byWhom.ReplaceAllString(typed, "")))
	switch cited := citingWhom.ReplaceAllString(typed, ""); {
	case cited != typed && isName(cited):
		item.offer(profile.Citers, cited)
		item.offer(profile.Keywords, typed)
		item.offer(profile.Description, typed)
	case rest != typed && isName(rest): // "I follow Ida Mörk", but also "papers about Machine Learning"
		item.offer(profile.Author, rest)
		item.offer(profile.Citers, rest)
		item.offer(profile.Keywords, rest)
		item.offer(profile.Description, typed)
	case isName(typed):
		item.offer(profile.Author, typed)
		item.offer(profile.Citers, typed)
		if !surnameAndInitials.MatchString(typed) || item.Refused() {
			item.offer(profile.Keywords, typed)
		}
	case hasPreamble || isProse(typed):
		item.offer(profile.Description, typed)
		hasSyntax := operator.MatchString(typed) || strings.Contains(typed, `"`)
		item.sure = !item.Refused() && !hasSyntax && (hasPreamble || question.MatchString(typed))
		if !item.sure && !item.Refused() {
			item.offer(profile.Keywords, typed)
		}
	case strings.ContainsAny(typed, `"“(`):
		item.offer(profile.Keywords, typed)
	default:
		item.offer(profile.Keywords, typed)
		item.offer(profile.Description, typed)
		if len(words) <= longestName && !paper.NamesSeveral(typed) {
			item.offerIfKnown(typed)
		}
	}
	return item
}

// offerIfKnown offers an author whom Weigh keeps only if the library has papers by them. It is for a name in small letters, or a surname alone.
func (i *Item) offerIfKnown(name string) {
	if draft, err := profile.ParseDraft(profile.Author, name); err == nil {
		i.Options = append(i.Options, Option{Draft: draft, ifKnown: true})
	}
}
