package bibtex

import (
	"iter"
	"regexp"
	"strings"

	"citewatch/domain/format/entry"
	"citewatch/domain/format/tex"
)

// maxOpeningBytes is enough for a type, a very long key and the name of a field.
const maxOpeningBytes = 500

var (
	// opening starts a block only at the start of a line, as "ida@example (work)" has the same form.
	opening = regexp.MustCompile(`^@\s*[a-zA-Z][\w-]*\s*[{(]`)
	// sureOpening starts a block wherever it stands.
	sureOpening = regexp.MustCompile(`^@(?:(?i:comment|preamble)\{|[a-zA-Z][\w -]*\{(?:[^,{}=]*,)?\s*[a-zA-Z][\w-]*\s*=)`)
)

// A block runs from one "@type{" to the next, so it includes the free text after its entry.
type block struct {
	line, at      int
	isOpenComment bool
	kind          string // in lower case; empty for the text before the first entry
	source        string // from the opening bracket
}

// Begins reports whether a line is the first of an entry.
func Begins(line string) bool {
	line = strings.TrimSpace(line)
	return opening.MatchString(line) || sureOpening.MatchString(line)
}

// blocks cuts the file before any braces are counted, which keeps an unbalanced one within its entry.
func blocks(source string) iter.Seq[block] {
	return func(yield func(block) bool) {
		current, start := block{line: 1}, 0
		commentEnd := 0 // negative once a comment was left open, so that the file is searched only once in vain
		for line, at := range openings(source) {
			if at < max(commentEnd, start) {
				continue
			}
			if current.source = source[start:at]; !yield(current) {
				return
			}
			start = at + strings.IndexAny(source[at:], "{(")
			current = block{line: line, at: at, kind: strings.ToLower(strings.TrimSpace(source[at+1 : start]))}
			if current.kind == "comment" && source[start] == '{' && commentEnd >= 0 {
				if commentEnd = tex.GroupEnd(source[start:]); commentEnd >= 0 {
					commentEnd += start
				}
				current.isOpenComment = commentEnd < 0
			}
		}
		current.source = source[start:]
		yield(current)
	}
}

// lastBlock is an entry.Cutter. A comment may hold entries, so it is not cut while it may yet close.
func lastBlock(text string) (at int) {
	for b := range blocks(text) {
		if at = b.at; b.isOpenComment && len(text)-at < entry.MaxOpenBytes {
			break
		}
	}
	return at
}

// openings yields the line and the position of each "@" that opens a block.
func openings(source string) iter.Seq2[int, int] {
	return func(yield func(line, at int) bool) {
		next := 0
		for number, line := range entry.Lines(source) {
			start := next
			if next += len(line) + 1; strings.HasPrefix(strings.TrimSpace(line), "%") {
				continue
			}
			for i := range len(line) {
				if line[i] == '@' && opens(line[:i], source[start+i:]) && !yield(number, start+i) {
					return
				}
			}
		}
	}
}

func opens(before, rest string) bool {
	rest = rest[:min(len(rest), maxOpeningBytes)]
	return strings.TrimRight(before, " \t},") == "" && opening.MatchString(rest) || sureOpening.MatchString(rest)
}
