package paper

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"citewatch/domain/text"
)

// A Person is a name in all the forms under which its bearer may be printed. Sources disagree on
// where a surname starts, on its particles and its transliteration, and on what a group is called.
type Person struct {
	// forms starts with the one that ParseName gives.
	forms []form
}

type form struct {
	Name
	// partial is set if the surname is only one part of what may be a double one.
	partial bool
	// guessed is set if that part may as well be a middle name.
	guessed bool
}

// ParsePerson reads the name of a person or a group, in any form that ParseName takes.
func ParsePerson(s string) Person {
	name, parts := parseName(s)
	p := Person{forms: []form{{Name: name}}}
	if name.Surname == "" {
		return p
	}
	if group := groupKey(s); group != "" {
		p.add(form{Name: Name{Surname: group}})
		return p
	}
	addForm := func(given []namePart, surname string, kind form) {
		for _, s := range spellingsOf(given, surname) {
			kind.Name = Name{s.given, s.surname}
			p.add(kind)
		}
	}
	const mostParts = 4 // of a surname, as in "van der Berg Olmedo"
	last := len(parts) - 1
	addForm(parts[:last], parts[last].text, form{})
	for first := last - 1; first >= 0 && first > last-mostParts && parts[first].mayBeInSurname(first == 0); first-- {
		addForm(parts[:first], strings.Join(textsOf(parts[first:]), ""), form{})
		// The first half of a double surname often stands for the whole.
		if isFirstHalf := first == last-1 || parts[first+1].isParticle; isFirstHalf && !parts[first].isParticle {
			addForm(parts[:first], parts[first].text, form{partial: true, guessed: true})
		}
	}
	if halves := strings.FieldsFunc(parts[last].text, isHyphen); len(halves) > 1 {
		for _, half := range halves {
			if !isParticle(text.Fold(half)) && utf8.RuneCountInString(half) > 2 {
				addForm(parts[:last], half, form{partial: true})
			}
		}
	}
	return p
}

func (part namePart) mayBeInSurname(isFirst bool) bool {
	if isFirst {
		return part.isParticle
	}
	return !part.isInitials || part.text == "O" // as in O Brien
}

func isHyphen(r rune) bool { return r == '-' || r == '‐' || r == '‑' || r == '–' }

func (p *Person) add(f form) {
	isSame := func(other form) bool { return other.Surname == f.Surname && slices.Equal(other.Given, f.Given) }
	if f.Surname != "" && !slices.ContainsFunc(p.forms, isSame) {
		p.forms = append(p.forms, f)
	}
}

// Key is the same for "Ida Mörk" and "Mork, Ida".
func (p Person) Key() string { return p.Name().Surname + ":" + strings.Join(p.Name().Given, " ") }

// Name returns the name in its plainest form.
func (p Person) Name() Name { return p.forms[0].Name }

// Surnames returns the surnames of all its forms. Two names that may be one person's have a surname in common.
func (p Person) Surnames() (surnames []string) {
	for _, f := range p.forms {
		if !slices.Contains(surnames, f.Surname) {
			surnames = append(surnames, f.Surname)
		}
	}
	return surnames
}

// groupWords say that a name is a group's, but not which group it is.
var groupWords = strings.Fields(`collaboration collaborations collaborative collaborators committee consortium group groups initiative
	investigators network project research steering study team trial working writing`)

// notOfGroupName is how a byline introduces a group, and a note after its name.
var notOfGroupName = regexp.MustCompile(`(?i)^(?:on behalf of|for) |\s\([^)]*\)$`)

// groupKey returns what tells a group from others, or "" for a person.
func groupKey(name string) string {
	words := text.Words(name)
	marksGroup := func(word string) bool {
		return slices.Contains(collectiveWords, word) || word == "network" || word == "collaborative" || word == "initiative"
	}
	if len(words) < 2 || !slices.ContainsFunc(words, marksGroup) {
		return ""
	}
	own := slices.DeleteFunc(text.Words(notOfGroupName.ReplaceAllString(name, "")), func(word string) bool {
		return slices.Contains(groupWords, word) || word == "the" || word == "and"
	})
	if len(own) == 0 {
		return ""
	}
	return strings.Join(own, "") + "group"
}

// IsGroup reports whether a name is that of a collaboration or the like.
func IsGroup(name string) bool { return groupKey(name) != "" }

// Byline spells a list of authors as the text that a Person's Pattern is matched against. Each has its plainest
// form in <>, and after all those come the other forms in {}, with a ~ for a part of a surname and a ? for a guess at one.
func Byline(authors []string) string {
	var plain, others strings.Builder
	for _, author := range authors {
		for i, f := range ParsePerson(author).forms {
			spelled := f.Surname + ":" + strings.Join(f.Given, " ")
			switch {
			case i == 0:
				plain.WriteString("<" + spelled + ">")
			case f.guessed:
				others.WriteString("{?" + spelled + "}")
			case f.partial:
				others.WriteString("{~" + spelled + "}")
			default:
				others.WriteString("{" + spelled + "}")
			}
		}
	}
	return plain.String() + others.String()
}

var bylineSurname = regexp.MustCompile(`[<{][~?]?([^:]+):`)

// SurnamesIn returns the surnames of all the forms in a Byline, each once.
func SurnamesIn(byline string) (surnames []string) {
	for _, found := range bylineSurname.FindAllStringSubmatch(byline, -1) {
		surnames = append(surnames, found[1])
	}
	slices.Sort(surnames)
	return slices.Compact(surnames)
}

// BylineStart is how a Byline starts the plainest form of an author with a folded surname.
func BylineStart(surname string) string { return "<" + surname + ":" }

// Pattern returns a regular expression that finds, in a Byline, an author who may be this person.
// Go and Postgres read it alike, which keeps alerts and search in agreement.
func (p Person) Pattern() string { return p.pattern(true) }

// SurePattern is Pattern without the forms in which a middle name is taken for a surname.
func (p Person) SurePattern() string { return p.pattern(false) }

func (p Person) pattern(withGuesses bool) string {
	var patterns []string
	for _, f := range p.forms {
		// A part of a surname must be all of the other's, or Quiroga-Telmo would be Quiroga-Ruiz.
		opening := `(<|[{]~?)`
		switch {
		case f.guessed && !withGuesses:
			continue
		case f.partial:
			opening = `[<{]`
		case withGuesses && len(f.Given) > 0:
			opening = `(<|[{][~?]?)`
		}
		patterns = append(patterns, opening+f.Surname+":"+givenPattern(f.Given))
	}
	return strings.Join(patterns, "|")
}

func givenPattern(names []string) string {
	if len(names) == 0 {
		return ""
	}
	// Either side may stop early or give an initial: "J" and "John A" both fit "John".
	inTurn := "( [^>}]*)?"
	for i, given := range slices.Backward(names) {
		initial, _ := utf8.DecodeRuneInString(given)
		fits := "(" + given + "|" + string(initial) + ")"
		if given == string(initial) {
			fits = given + "[^ >}]*"
		}
		if inTurn = fits + inTurn; i > 0 {
			inTurn = "( " + inTurn + ")?"
		}
	}
	// "Xiao-Wei" and "Xiaowei" are one name.
	joined := strings.Join(strings.Split(strings.Join(names, ""), ""), " ?")
	if !slices.ContainsFunc(names, func(given string) bool { return utf8.RuneCountInString(given) == 1 }) {
		inTurn += "|" + joined
	}
	return "(" + inTurn + ")?[>}]"
}

// Surnames returns the surnames of the record's authors, in all the forms of each name.
func (r Record) Surnames() (surnames []string) {
	for _, author := range r.Authors {
		surnames = append(surnames, ParsePerson(author).Surnames()...)
	}
	return surnames
}
