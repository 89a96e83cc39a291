package text

import "strings"

// A Token is one word of a text.
type Token struct {
	// Word is folded, and has letters, digits and marks only. A Greek letter is spelled by its name.
	Word string
	// Stem is that of the word's American spelling.
	Stem       string
	Start, End int // byte offsets in the text
	StemHash   uint32
	// Gap is what parts the word from the one before.
	Gap Gap
	// Initial is the first byte of Word, which is quicker to read here.
	Initial byte

	sign      sign
	signBytes uint8
	flags     wordFlags
}

// American returns the word as Americans spell it.
func (t *Token) American() string {
	if t.flags&british != 0 {
		return analyse(t.Word).american()
	}
	return t.Word
}

// HasOtherReadings reports whether the word is British, or mixes letters and digits.
// Only then may its stem or one of its compounds start otherwise than it does.
func (t *Token) HasOtherReadings() bool { return t.flags != 0 }

func (t *Token) isFormula() bool { return t.flags&formula != 0 }

// Sign returns what is written after the word and belongs to it, as in C++, C#, HER2+ and ER-. Most words have none.
func (t *Token) Sign() string { return signs[t.sign] }

// SignedEnd is End, or the end of the word's sign.
func (t *Token) SignedEnd() int { return t.End + int(t.signBytes) }

// Tokens splits s into runs of letters and digits, and reads through the TeX and HTML that sets their style, so that
// MoS2, MoS₂ and MoS$_2$ are one token. A Greek letter is a token of its own. Chinese and Japanese are written
// without spaces, so each of their characters is a token too, and their words match as phrases.
func Tokens(s string) []Token {
	t := tokenizer{text: s, tokens: make([]Token, 0, len(s)/6+2)}
	runs := make([]wordRun, 0, 128)
	eachRun(s, func(start, end int) {
		if runs = append(runs, wordRun{start: start, end: end, hash: hashOf(s[start:end])}); len(runs) == cap(runs) {
			t.addRuns(runs)
			runs = runs[:0]
		}
	})
	t.addRuns(runs)
	if len(t.tokens) > 0 {
		t.readSign()
	}
	return t.tokens
}

type tokenizer struct {
	text   string
	tokens []Token
}

func (t *tokenizer) addRuns(runs []wordRun) {
	lookUpAll(runs)
	for _, r := range runs {
		if r.start > 0 && t.text[r.start-1] != ' ' && isMarkupName(t.text, r.start, r.end) {
			continue
		}
		if r.known == nil {
			r.known = analyse(t.text[r.start:r.end])
		}
		if r.known.parts() == nil {
			t.add(r.known, r.start, r.end)
		}
		for _, part := range r.known.parts() {
			t.add(part.analysis, r.start+part.start, r.start+part.end)
		}
	}
}

func (t *tokenizer) add(known *analysis, start, end int) {
	if known.word == "" {
		return
	}
	gap := Break
	if len(t.tokens) > 0 {
		last := &t.tokens[len(t.tokens)-1]
		switch between := t.text[last.End:start]; between {
		case " ":
			gap = Space
		case "":
			gap = gapWithin(last.Word, known.word)
		default:
			t.readSign()
			if last.sign == 0 {
				gap = gapOf(between)
			}
			if gap == Tight && t.continuesFormula(last, between, known.word) {
				known, start, gap = analyse(last.Word+known.word), last.Start, last.Gap
				t.tokens = t.tokens[:len(t.tokens)-1]
			}
		}
	}
	t.tokens = append(t.tokens, Token{
		Word: known.word, Stem: known.stem, StemHash: known.stemHash, Initial: known.word[0], flags: known.flags,
		Start: start, End: end, Gap: gap,
	})
}

// continuesFormula reports whether only markup stands between a letter and a digit, as in H$_2$O. A command such as \beta stays a word.
func (t *tokenizer) continuesFormula(last *Token, between, next string) bool {
	isCommand := last.Start > 0 && t.text[last.Start-1] == '\\' || strings.HasSuffix(between, `\`)
	letterMeetsDigit := isDigit(last.Word[len(last.Word)-1]) != isDigit(next[0])
	if !letterMeetsDigit || between == "_" || !isOnlyMarkup(between) {
		return false
	}
	return !isCommand && !isGreekName(last.Word) && !isGreekName(next)
}

func (t *tokenizer) readSign() {
	last := &t.tokens[len(t.tokens)-1]
	last.sign, last.signBytes = signAfter(t.text, last.End)
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// StemOf returns the Stem of the token that a folded word makes.
func StemOf(word string) string { return analyse(word).stem }

// RespellsWord reports whether Tokens gives a folded word another stem than Stem does, as for a British spelling or a Greek letter.
func RespellsWord(word string) bool {
	known := analyse(word)
	return known.parts() != nil || known.flags&british != 0 && known.stem != Stem(word)
}
