package citation

import (
	"fmt"
	"hash/fnv"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"citewatch/domain/paper"
)

// A Sketch is what tells a cited work from others when there is no identifier to go by.
type Sketch struct {
	Title    string   `json:"title,omitempty"` // its folded words, with spaces between
	Surnames []string `json:"surnames,omitempty"`
	Year     int      `json:"year,omitempty"`
	// Numbers say where it appeared: volume, issue and pages, in their printed order.
	Numbers []int `json:"numbers,omitempty"`
	// Coined is set if the title is one word with a capital inside it, as the name of a system is.
	Coined bool `json:"coined,omitempty"`
}

// Wording is the same for sketches that are Equal. Stored keys are made of it, so it must not change.
func (s Sketch) Wording() string {
	return fmt.Sprintf("{%s %v %d %v}", s.Title, s.Surnames, s.Year, s.Numbers)
}

var innerCapital = regexp.MustCompile(`\p{Ll}\p{Lu}`)

const (
	maxTitleWords = 60
	maxSurnames   = 4
	maxNumbers    = 6
)

// identifier matches the addresses and identifiers in a reference, whose digits are no volume or page.
var identifier = regexp.MustCompile(`(?i)(?:https? ?:|www\.|\b10\.\d{4}|\b(?:doi|arxiv|abs/|pmid|pmcid|isbn|issn))[ :]*\S*|\b\d{4}\.\d{4,5}\S*`)

// greekNames spells the letters that some databases print and others name.
var greekNames = strings.NewReplacer("α", " alpha ", "β", " beta ", "γ", " gamma ", "δ", " delta ", "ε", " epsilon ",
	"κ", " kappa ", "λ", " lambda ", "μ", " mu ", "π", " pi ", "σ", " sigma ", "τ", " tau ")

// SketchOf returns the sketch of the work that ref cites.
func SketchOf(ref paper.Reference) Sketch {
	rest := WithoutLabel(ref.Raw)
	if _, afterTitle, found := strings.Cut(rest, ref.Title); found {
		rest = afterTitle
	}
	return newSketch(ref.Title, ref.Authors, ref.Year, identifier.ReplaceAllString(rest, " "))
}

// SketchOfRecord returns the sketch that a faultless reference to r would have.
func SketchOfRecord(r paper.Record) Sketch {
	return newSketch(r.Title, r.Authors, r.Date.Year(), r.Volume+" "+r.Issue+" "+r.Pages)
}

func newSketch(title string, authors []string, year int, place string) Sketch {
	s := Sketch{Year: year}
	var words []string
	for _, w := range splitWords(greekNames.Replace(norm.NFKC.String(title))) {
		if w.folded != "" && len(words) < maxTitleWords {
			words = append(words, w.folded)
		}
	}
	s.Title, s.Coined = strings.Join(words, " "), len(words) == 1 && innerCapital.MatchString(title)
	for _, author := range authors[:min(len(authors), maxSurnames)] {
		if surname := paper.ParseName(author).Surname; surname != "" {
			s.Surnames = append(s.Surnames, surname)
		}
	}
	for _, digits := range strings.FieldsFunc(place, func(r rune) bool { return !isDigit(r) }) {
		if number, err := strconv.Atoi(digits); err == nil && number != year && len(s.Numbers) < maxNumbers {
			s.Numbers = append(s.Numbers, number)
		}
	}
	return s
}

// HasShortTitle reports whether the title has one or two words, which is too few to allow for any slip.
func (s Sketch) HasShortTitle() bool {
	count := len(contentWords(s.Title))
	return count > 0 && count <= 2 && !paper.HasDistinctiveTitle(s.Title)
}

// shortTitleIsEnough reports whether a short title is enough to go by. One ordinary word, such as "Introduction", is not.
func (s Sketch) shortTitleIsEnough() bool { return s.Coined || len(contentWords(s.Title)) == 2 }

// Equal reports whether two sketches say just the same.
func (s Sketch) Equal(other Sketch) bool {
	return s.Title == other.Title && s.Year == other.Year && slices.Equal(s.Surnames, other.Surnames) && slices.Equal(s.Numbers, other.Numbers)
}

// A Block is the hash of a few things that variants of a reference tend to have in common.
// Only sketches that share a block need comparing.
type Block int64

// A title's start or its end survives most damage to the rest. With a surname, less of it is needed.
const titleEndBytes, signedTitleEndBytes = 30, 10

// Blocks returns the blocks that s is in: none if it says too little to be recognised.
func (s Sketch) Blocks() []Block {
	var blocks []Block
	add := func(parts ...string) {
		hash := fnv.New64a()
		_, _ = hash.Write([]byte(strings.Join(parts, "|"))) // a hash accepts anything
		blocks = append(blocks, Block(hash.Sum64()))
	}
	title := strings.Join(contentWords(s.Title), "")
	addEnds := func(surname string, length int) {
		length = min(length, len(title))
		add(surname, title[:length])
		add(surname, title[len(title)-length:])
	}
	if paper.HasDistinctiveTitle(s.Title) {
		addEnds("", titleEndBytes)
		add("", strings.ReplaceAll(s.Title, " ", "")) // for spaces that were lost or added
	} else if s.HasShortTitle() {
		add("", title)
	}
	if len(s.Surnames) == 0 {
		return slices.Compact(blocks)
	}
	if title != "" {
		addEnds(s.Surnames[0], signedTitleEndBytes)
	}
	if s.Year != 0 && len(s.Numbers) > 1 {
		add(s.Surnames[0], strconv.Itoa(s.Year), strconv.Itoa(s.Numbers[0]))
	}
	return slices.Compact(blocks)
}
