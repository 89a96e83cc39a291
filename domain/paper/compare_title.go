package paper

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"citewatch/domain/text"
)

const (
	// distinctiveTitleWords is the length from which a title is unlikely to recur by chance.
	distinctiveTitleWords = 3
	// uniqueTitleWords is the number of content words from which two teams do not choose one title.
	uniqueTitleWords = 6
	maxTitleKeyBytes = 300
	maxTitleWords    = 80
)

// TitleKey is a title without case, accents, spaces or punctuation.
func TitleKey(title string) string {
	key := strings.Join(text.Words(title), "")
	return strings.ToValidUTF8(key[:min(len(key), maxTitleKeyBytes)], "")
}

// HasDistinctiveTitle reports whether a title is long enough to tell its paper from others.
func HasDistinctiveTitle(title string) bool { return len(text.Words(title)) >= distinctiveTitleWords }

// A title is a paper's title, ready for comparing.
type title struct {
	// letters are its words run together, in one spelling. printed are the same as they were written.
	letters, printed string
	words            []text.Token // without the small ones
	// distinctive is set if it is long enough to tell its paper from others.
	distinctive bool
	// recurring is set for the heading of a regular column, such as "Editor's Notes".
	recurring bool
	// notice is set for something that is written about a paper, and borrows its title.
	notice bool
	// protocol is set if it announces a study, and numbered if it says which version it is.
	protocol, numbered bool
	signedWords        []signedWord
	// names are its words that stand out by a capital.
	names []string
}

var (
	// smallWords is shorter than a list of stop words: "before" and "after" tell titles apart.
	smallWords  = strings.Fields("a an and among are as at by for from in into is its of on s the to with")
	columnStems = strings.Fields(`abstract acknowledg announc author board book content correct cover editor editori
		erratum foreword front guest index introduct issu letter matter news note obituari prefac repli report review tabl this`)
	// catalogueNote is what databases add to a title: "RETRACTED:", "[Review] [33 refs]", "(extended abstract)", stray tags.
	catalogueNote = regexp.MustCompile(`(?i)^(?:retracted|withdrawn)(?: article)?:|</?[a-z]{1,6}>|(?:[. ]+\[[^]]*\]?)+\.?$|` +
		`\((?:\w+ )?(?:abstract|demo|demonstration|panel|paper|poster|tutorial)(?: \w+)?\)|\(version \d[^)]*\)`)
	noticeStart = regexp.MustCompile(`(?i)^\W*(?:re:|errat|corrigend|addendum|(?:editorial )?expression of concern|` +
		`(?:authors?\W*s? |publisher |in )?` +
		`(?:correction|reply|response|retraction|comments?|commentary)(?: note| notice)?(?::| (?:to|on|for)\b))`)
	noticeEnds = strings.Fields("corrigendum erratum reply")
)

func readTitle(s string) title {
	t := title{notice: noticeStart.MatchString(s), recurring: true}
	// The cheap tests spare most titles the regular expressions.
	lower := strings.ToLower(s)
	if strings.Contains(lower, "protocol") || strings.Contains(lower, "rationale") || strings.Contains(lower, "plan") {
		t.protocol = announcesStudy(s)
	}
	if strings.ContainsAny(s, ":<[(") {
		t.numbered = versionNote.MatchString(s)
		s = catalogueNote.ReplaceAllString(s, "")
	}
	tokens := text.Tokens(s)
	var letters strings.Builder
	for i, token := range tokens {
		token.Word = token.American()
		letters.WriteString(token.Word)
		if i == len(tokens)-1 && slices.Contains(noticeEnds, token.Word) {
			t.notice = true
		}
		if len(t.words) < maxTitleWords && !slices.Contains(smallWords, token.Word) {
			t.words = append(t.words, token)
			t.recurring = t.recurring && slices.Contains(columnStems, token.Stem)
		}
	}
	t.signedWords, t.names = signsOf(s), namesOf(s, t.words)
	t.printed = strings.Join(text.Words(s), "")
	t.letters, t.distinctive = letters.String(), len(tokens) >= distinctiveTitleWords && !t.recurring
	return t
}

// A titleMatch says how far two titles agree.
type titleMatch int

const (
	otherTitle titleMatch = iota
	// seriesTitle differs in a number or a letter, as "Part I" does from "Part II".
	seriesTitle
	// shortenedTitle leaves out the start or the end of the other, or one word in many.
	shortenedTitle
	// misspeltTitle differs in spelling and small words only.
	misspeltTitle
	sameTitle
)

// A titleLikeness is a titleMatch with the shares of words behind it.
type titleLikeness struct {
	match titleMatch
	// cosine counts the shared words against both titles, and overlap against the shorter.
	cosine, overlap float64
}

func compareTitles(a, b title) titleLikeness {
	switch {
	case a.letters == "" || b.letters == "":
		return titleLikeness{match: otherTitle}
	case a.letters == b.letters:
		return titleLikeness{sameTitle, 1, 1}
	case len(a.words) > len(b.words):
		a, b = b, a
	}
	added, dropped := b.missingWords(a), a.missingWords(b)
	shared := min(len(a.words)-len(added), len(b.words)-len(dropped))
	if shared == 0 {
		return titleLikeness{match: otherTitle}
	}
	l := titleLikeness{
		cosine:  float64(shared) / math.Sqrt(float64(len(a.words)*len(b.words))),
		overlap: float64(shared) / float64(len(a.words)),
	}
	own := slices.Concat(added, dropped)
	oneWordInMany := len(own) == 1 && shared >= uniqueTitleWords-1
	switch {
	case len(own) == 0:
		l.match = misspeltTitle
	case !slices.ContainsFunc(own, func(word string) bool { return !isSerial(word) }):
		l.match = seriesTitle
	case oneWordInMany, a.isStartOrEndOf(b), b.isStartOrEndOf(a):
		l.match = shortenedTitle
	}
	return l
}

// isStartOrEndOf reports whether t is the start or the end of a longer title.
func (t title) isStartOrEndOf(longer title) bool {
	return strings.HasPrefix(longer.letters, t.letters) || strings.HasSuffix(longer.letters, t.letters)
}

// missingWords returns the words of other that t does not have, even inflected, misspelt, split or run together.
func (t title) missingWords(other title) []string {
	var lacking []string
	for i, word := range other.words {
		found := false
		for j := 0; j < len(t.words) && !found; j++ {
			own := t.words[j]
			found = own.Stem == word.Stem || IsMisspelling(own.Word, word.Word) ||
				t.joinsInto(j, word.Word) || other.joinsInto(i, own.Word)
		}
		if !found {
			lacking = append(lacking, word.Word)
		}
	}
	return lacking
}

// joinsInto reports whether the word at i and one of its neighbours make up compound.
func (t title) joinsInto(i int, compound string) bool {
	head, ends := strings.CutSuffix(compound, t.words[i].Word)
	tail, starts := strings.CutPrefix(compound, t.words[i].Word)
	return ends && i > 0 && head == t.words[i-1].Word || starts && i+1 < len(t.words) && tail == t.words[i+1].Word
}

// isSerial reports whether a word is of the kind that numbers the papers of a series.
func isSerial(word string) bool {
	return len(word) == 1 || word == "part" || strings.Trim(word, "ivx") == "" || strings.ContainsAny(word, digits)
}

const digits = "0123456789"

// IsMisspelling reports whether two folded words are equal, or long and one slip apart: a letter
// added, dropped or changed, or two letters swapped. A different digit is no slip.
func IsMisspelling(a, b string) bool {
	const minLetters = 5
	if max(len(a), len(b)) < minLetters {
		return a == b
	}
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	oneLetter := len(a) <= 1 && len(b) <= 1
	twoSwapped := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return (oneLetter || twoSwapped) && !strings.ContainsAny(a+b, digits)
}

// mayHeadColumn reports whether the title is as short as a column's: two words, or three with one such as "review" or "news".
func (t title) mayHeadColumn() bool {
	isColumnWord := func(w text.Token) bool { return slices.Contains(columnStems, w.Stem) }
	return len(t.words) <= 2 || len(t.words) == 3 && slices.ContainsFunc(t.words, isColumnWord)
}
