package article

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"citewatch/domain/format/pdf/layout"
	"citewatch/domain/text"
)

var (
	// masthead matches what a publisher prints as large as a title.
	masthead = regexp.MustCompile(`(?i)^(?:the )?(?:\pL+ ){0,2}(?:journal|proceedings|transactions|annals|bulletin) (?:of|on|for)\b|` +
		`\bjournal$|www\.|https?:|@|\b(?:issn|doi|arxiv)\b ?[:\d]|\bvol(?:ume|\.) ?\d|©|^(?:contents lists|available online)`)
	// articleKind is matched against a line's letters.
	articleKind = regexp.MustCompile(`^(?:(?:original|research|review|regular|full|length|short|brief|rapid|mini|case|technical|` +
		`article|paper|report|communication|letter|note|open|access|accepted|author|manuscript|preprint|editorial|public|hhs|nih)s?)+$`)
	// noteMark has a question mark for TeX's star, which fonts without a Unicode table give so.
	noteMark   = regexp.MustCompile(`^(?:[ ,*∗⋆†‡§¶☆✩?]|[a-z\d]\))+$`)
	titleLabel = regexp.MustCompile(`^(?i:title) ?: *`)
)

// Sizes of type, as multiples of that of the running text.
const (
	minTitleSize    = 0.95
	minSubtitleSize = 1.1
	clearTitleSize  = 1.2 // a block that scores this much on the first page is not beaten by a later page
	maxNameSize     = 1.25
	maxTitleSize    = 2.4 // anything larger counts no more, since it may be a masthead
)

// What the signs of a title multiply its score by.
const (
	laterPageFactor  = 0.5 // for each page
	footOfPageLoss   = 0.3 // the share that is lost from the top of a page to its foot
	mastheadFactor   = 0.4
	boldFactor       = 1.1
	declaredFactor   = 1.6 // it is the title in the file's properties
	namesBelowFactor = 1.3
)

// title returns the lines of the title: large type near the top, with names below it.
func (a article) title(lines []layout.Line, properties Properties) []layout.Line {
	declared := strings.Join(text.Words(properties.title()), "")
	var best []layout.Line
	bestScore := 0.0
	for number := range HeaderPages {
		// A later page wins only over a cover sheet with no title on it.
		weight := math.Pow(laterPageFactor, float64(number))
		page := filter(lines, func(l layout.Line) bool { return l.Page == number })
		if len(page) == 0 || number > 0 && bestScore > clearTitleSize*a.bodySize {
			continue
		}
		page = inPageOrder(page)
		top, bottom := page[0].Baseline, page[len(page)-1].Baseline
		for _, block := range a.displayBlocks(page) {
			const minPageHeight = 500 // points
			score := a.titleScore(block, page, declared) * (1 - footOfPageLoss*(block[0].Baseline-top)/max(bottom-top, minPageHeight))
			if score *= weight; score > bestScore {
				best, bestScore = block, score
			}
		}
	}
	return best
}

// displayBlocks stacks the lines of a page that might be in a title.
func (a article) displayBlocks(page []layout.Line) [][]layout.Line {
	const maxBlocks = 40
	var blocks [][]layout.Line
	for _, line := range page {
		if line.Size < minTitleSize*a.bodySize || !strings.ContainsFunc(line.Text, unicode.IsLetter) || articleKind.MatchString(letters(line.Text)) {
			continue
		}
		if i := slices.IndexFunc(blocks, func(block []layout.Line) bool { return a.continuesTitle(block, line) }); i >= 0 {
			blocks[i] = append(blocks[i], line)
		} else if len(blocks) < maxBlocks {
			blocks = append(blocks, []layout.Line{line})
		}
	}
	return blocks
}

func (a article) continuesTitle(block []layout.Line, next layout.Line) bool {
	const maxDrop, closeDrop = 2.6, 1.5
	last := block[len(block)-1]
	drop := last.Drop(next)
	if !last.Overlaps(next) || drop > maxDrop {
		return false
	}
	unfinished := strings.HasSuffix(last.Text, ":") || text.IsStopWord(strings.ToLower(last.Text[strings.LastIndexByte(last.Text, ' ')+1:]))
	if !layout.SameSize(last.Size, next.Size) {
		return unfinished && next.Size < last.Size && next.Size > minSubtitleSize*a.bodySize && len(namesIn(bylineText(next))) < 2 // a subtitle
	}
	// Where the title is hardly larger than the text, the names may be in the same type.
	if !unfinished && a.isSetApart(block, drop) {
		if names := len(namesIn(bylineText(next))); names > 1 || names > 0 && next.Size < maxNameSize*a.bodySize {
			return false
		}
	}
	return last.Font.Bold == next.Font.Bold || last.Font.Italic != next.Font.Italic && drop < closeDrop
}

// isSetApart reports whether a drop below a block is wider than those within it, or than the text's if it has one line.
func (a article) isSetApart(block []layout.Line, drop float64) bool {
	const widerThanOwn, widerThanText = 1.2, 1.35
	if len(block) == 1 {
		return drop > widerThanText*a.leading
	}
	return drop > widerThanOwn*block[0].Drop(block[1])
}

// titleScore is the size of a block's type, weighed by the other signs of a title.
func (a article) titleScore(block, page []layout.Line, declared string) float64 {
	const minLetters, usualWords, maxWords = 4, 4, 50
	title := a.spell(block, withoutNoteMarks)
	words := text.Words(title)
	score := min(block[0].Size, maxTitleSize*a.bodySize)
	if len(words) > maxWords || len(letters(title)) < minLetters {
		return 0
	}
	if len(words) < usualWords {
		score *= 0.4 + 0.15*float64(len(words)) // which would reach 1 at usualWords
	}
	if masthead.MatchString(title) || isStandardHeading(title) {
		score *= mastheadFactor
	}
	if block[0].Font.Bold {
		score *= boldFactor
	}
	if len(words) > 2 && strings.Join(words, "") == declared {
		score *= declaredFactor
	}
	last := block[len(block)-1]
	below := filter(page, func(l layout.Line) bool { return l.Baseline > last.Baseline && l.Overlaps(last) })
	if len(below) > 0 && below[0].Size <= visiblyLarger*last.Size && len(namesIn(bylineText(below[0]))) > 0 {
		score *= namesBelowFactor
	}
	return score
}

// withoutNoteMarks drops a superscript that points at a footnote, and keeps one that is part of a formula.
func withoutNoteMarks(before, raised string) string {
	if noteMark.MatchString(raised) || isCitation(before, raised) {
		return ""
	}
	return raised
}

func (a article) titleText(title []layout.Line) string {
	return strings.TrimRight(titleLabel.ReplaceAllString(a.spell(title, withoutNoteMarks), ""), " *∗⋆†‡☆✩")
}
