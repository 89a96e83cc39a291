package library

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"

	"citewatch/domain/paper"
	"citewatch/domain/query"
	"citewatch/domain/text"
)

// sections says how each section is stored. A lexeme is a stem or a word after its section's tag.
var sections = [...]struct {
	query.Section
	column, stemTag, wordTag string
}{
	query.Title:    {query.Title, "title", "T", "t"},
	query.Abstract: {query.Abstract, "abstract", "A", "a"},
	query.Body:     {query.Body, "body", "B", "b"},
	query.Byline:   {query.Byline, "byline", "H", "h"},
	query.Venue:    {query.Venue, "venue", "V", "v"},
}

const (
	surnameTag      = "@"
	maxSurnameBytes = 200
)

func wordColumns() []string {
	columns := []string{"paper_id", "work_id", "owner_id", "date", "title_stems", "abstract_stems", "abstract_tally", "lexemes", "authors"}
	for _, section := range sections {
		columns = append(columns, section.column)
	}
	return columns
}

// wordRow returns the values of wordColumns, given those that come from the text.
func wordRow(id PaperID, of viewKey, date paper.Date, fromText []any) []any {
	return append([]any{id, of.Work, nullable(of.Owner), date}, fromText...)
}

func wordValues(d *query.Document) []any {
	row := []any{stemRunOf(d.Tokens(query.Title)), stemRunOf(d.Tokens(query.Abstract)),
		tallyOf(d.Tokens(query.Abstract)), lexemesOf(d), d.Byline()}
	for _, section := range sections {
		row = append(row, runOf(d.Tokens(section.Section)))
	}
	return row
}

func lexemesOf(d *query.Document) pgtype.TSVector {
	var lexemes []string
	for _, section := range sections {
		seen := map[string]bool{"": true}
		for _, token := range d.Tokens(section.Section) {
			if !seen[token.Word] {
				seen[token.Word] = true
				lexemes = append(lexemes, section.stemTag+token.Stem, section.wordTag+token.Word)
			}
		}
	}
	for _, surname := range d.Surnames() {
		if len(surname) <= maxSurnameBytes {
			lexemes = append(lexemes, surnameTag+surname)
		}
	}
	slices.Sort(lexemes)
	vector := pgtype.TSVector{Valid: true, Lexemes: make([]pgtype.TSVectorLexeme, 0, len(lexemes))}
	for _, lexeme := range slices.Compact(lexemes) {
		vector.Lexemes = append(vector.Lexemes, pgtype.TSVectorLexeme{Word: lexeme})
	}
	return vector
}

// runOf spells tokens as " sea otter/otters eat ": each stem, and its word where that differs.
func runOf(tokens []text.Token) string {
	var run strings.Builder
	for _, token := range tokens {
		run.WriteByte(' ')
		run.WriteString(token.Stem)
		if token.Word != token.Stem {
			run.WriteByte('/')
			run.WriteString(token.Word)
		}
	}
	run.WriteByte(' ')
	return run.String()
}

// stemRunOf spells tokens as " sea otter eat ", in which a phrase is a plain substring.
func stemRunOf(tokens []text.Token) string {
	stems := make([]string, len(tokens))
	for i, token := range tokens {
		stems[i] = token.Stem
	}
	return StemRun(stems)
}

// StemRun spells stems in a row as the columns title_stems and abstract_stems do.
func StemRun(stems []string) string { return " " + strings.Join(stems, " ") + " " }

// SpellingQuery is the tsquery for the lexemes of a paper whose title or abstract has just this folded word.
func SpellingQuery(word string) string {
	return "'" + sections[query.Title].wordTag + word + "' | '" + sections[query.Abstract].wordTag + word + "'"
}

// runPattern is the regular expression that finds a phrase in a run. Words hold no character that it treats specially.
func runPattern(p query.Phrase) string {
	pattern := " "
	for _, stem := range p.Stems {
		pattern += stem + "(?:/[^ ]*)? "
	}
	if p.Prefix != "" {
		pattern += "(?:[^ /]*/" + p.Prefix + "|" + p.Prefix + "[^ /]* )"
	}
	return pattern
}

// termsOf counts the stems of the title, abstract and body, commonest first, without stop words.
func termsOf(d *query.Document) (stems []string, counts []int32) {
	count := map[string]int32{}
	for _, section := range []query.Section{query.Title, query.Abstract, query.Body} {
		for _, token := range d.Tokens(section) {
			if !text.IsStopWord(token.Word) {
				count[token.Stem]++
			}
		}
	}
	delete(count, "")
	stems = slices.AppendSeq(make([]string, 0, len(count)), maps.Keys(count))
	slices.SortFunc(stems, func(a, b string) int { return cmp.Or(cmp.Compare(count[b], count[a]), cmp.Compare(a, b)) })
	counts = make([]int32, len(stems))
	for i, stem := range stems {
		counts[i] = count[stem]
	}
	return stems, counts
}
