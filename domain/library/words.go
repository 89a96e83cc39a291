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
	// A compound's lexeme has one of these after its section's tag: tight if it has no space, as "IL-6", and else spaced.
	tightTag, spacedTag = "+", "_"

	// currentFormat is a lexeme that marks the rows written by today's rules. Those of the first release lack it.
	currentFormat = "#2"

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
	row := []any{stemRunOf(d.Tokens(query.Title)) + tightStemsOf(d.Tokens(query.Title)), stemRunOf(d.Tokens(query.Abstract)),
		tallyOf(d.Tokens(query.Abstract)), lexemesOf(d), d.Byline()}
	for _, section := range sections {
		row = append(row, runOf(d.Tokens(section.Section)))
	}
	return row
}

// maxLexemeBytes keeps within a tsvector's megabyte, each lexeme taking four bytes besides its own.
const maxLexemeBytes = 1_000_000

func lexemesOf(d *query.Document) pgtype.TSVector {
	lexemes := []string{currentFormat}
	var compounds []string
	for _, section := range sections {
		tokens, seen := d.Tokens(section.Section), map[string]bool{"": true}
		for i := range tokens {
			if token := &tokens[i]; !seen[token.Word] {
				seen[token.Word] = true
				lexemes = append(lexemes, section.stemTag+token.Stem, section.wordTag+token.Word)
				if american := token.American(); american != token.Word {
					lexemes = append(lexemes, section.wordTag+american)
				}
			}
			text.EachCompound(tokens[i:], nil, func(c text.Compound) {
				switch {
				case c.Spaced:
					compounds = append(compounds, section.stemTag+spacedTag+c.Stem)
				case c.Word == "":
					compounds = append(compounds, section.stemTag+tightTag+c.Stem)
				default:
					compounds = append(compounds, section.stemTag+tightTag+c.Stem, section.wordTag+tightTag+c.Word)
				}
			})
		}
	}
	for _, surname := range d.Surnames() {
		if len(surname) <= maxSurnameBytes {
			lexemes = append(lexemes, surnameTag+surname)
		}
	}
	lexemes = withThoseThatFit(lexemes, compounds)
	slices.Sort(lexemes)
	vector := pgtype.TSVector{Valid: true, Lexemes: make([]pgtype.TSVectorLexeme, 0, len(lexemes))}
	for _, lexeme := range slices.Compact(lexemes) {
		vector.Lexemes = append(vector.Lexemes, pgtype.TSVectorLexeme{Word: lexeme})
	}
	return vector
}

// withThoseThatFit adds compounds to the lexemes. Only a thick book has too many, and loses those of its last chapters.
func withThoseThatFit(lexemes, compounds []string) []string {
	const overhead = 4
	room, seen := maxLexemeBytes, make(map[string]bool, len(compounds))
	for _, l := range lexemes {
		room -= len(l) + overhead
	}
	for _, c := range compounds {
		if !seen[c] && room > 0 {
			seen[c] = true
			room -= len(c) + overhead
			lexemes = append(lexemes, c)
		}
	}
	return lexemes
}

// runOf spells tokens as " sea otter/otters eat color/colours/colors ": each stem, and its word and American spelling where they differ.
func runOf(tokens []text.Token) string {
	var run strings.Builder
	for _, token := range tokens {
		run.WriteByte(' ')
		run.WriteString(token.Stem)
		american := token.American()
		if token.Word != token.Stem || american != token.Word {
			run.WriteByte('/')
			run.WriteString(token.Word)
		}
		if american != token.Word {
			run.WriteByte('/')
			run.WriteString(american)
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

// tightStems returns the stems of the compounds without a space, such as il6 for "IL-6". Ranking counts them too.
func tightStems(tokens []text.Token) (stems []string) {
	noSpaced := func(_ string, _ byte, spaced bool) bool { return !spaced }
	for i := range tokens {
		text.EachCompound(tokens[i:], noSpaced, func(c text.Compound) {
			if !c.Spaced && c.Word != "" && c.Stem != tokens[i].Stem {
				stems = append(stems, c.Stem)
			}
		})
	}
	return stems
}

// tightStemsOf spells the tight stems that follow the run of stems in title_stems. Their tag keeps phrases from matching them.
func tightStemsOf(tokens []text.Token) (run string) {
	for _, stem := range tightStems(tokens) {
		run += tightTag + stem + " "
	}
	return run
}

// CompoundRun is what title_stems has for a compound's stem.
func CompoundRun(stem string) string { return " " + tightTag + stem + " " }

// StemRun spells stems in a row as the columns title_stems and abstract_stems do.
func StemRun(stems []string) string { return " " + strings.Join(stems, " ") + " " }

// SpellingQuery is the tsquery for the lexemes of a paper whose title or abstract has just this folded word.
func SpellingQuery(word string) string {
	return "'" + sections[query.Title].wordTag + word + "' | '" + sections[query.Abstract].wordTag + word + "'"
}

// runPattern is the regular expression that finds words in a row in a run. Words hold no character that it treats specially.
func runPattern(words []query.Word) string {
	pattern := " "
	for _, w := range words {
		spellings := slices.Clone(w.Spellings)
		for _, p := range w.Patterns {
			spellings = append(spellings, p.Expression)
		}
		if spelled := "(?:" + strings.Join(spellings, "|") + ")"; w.Stemmed() {
			pattern += w.Stem + "(?:/[^ ]*)? "
		} else {
			pattern += "(?:" + spelled + "|[^ ]*/" + spelled + "(?:/[^ ]*)?) "
		}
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
