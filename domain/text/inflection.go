package text

import (
	"slices"
	"strings"
)

// pluralEndings pairs the end of a singular with that of a plural. Several may fit one word.
var pluralEndings = [][2]string{
	{"s", "ses"}, {"x", "xes"}, {"z", "zes"}, {"ch", "ches"}, {"sh", "shes"}, {"o", "oes"}, {"y", "ies"},
	{"child", "children"}, {"woman", "women"}, {"mouse", "mice"}, {"louse", "lice"}, {"foot", "feet"}, {"tooth", "teeth"}, {"goose", "geese"},
	{"lf", "lves"}, {"leaf", "leaves"}, {"ife", "ives"},
}

// classicalEndings are for words from Latin and Greek. They are not tried on short words, where they would turn an acronym into another word.
var classicalEndings = [][2]string{
	{"is", "es"}, {"us", "i"}, {"um", "a"}, {"a", "ae"}, {"ix", "ices"}, {"ex", "ices"},
	{"erion", "eria"}, {"enon", "ena"}, {"drion", "dria"},
}

// WithPlurals returns a folded word and whatever may be its plural, in its own spelling and in American.
func WithPlurals(word string) []string {
	const shortestClassical = 5
	forms := []string{word}
	if len(word) > 1 && !strings.HasSuffix(word, "s") {
		forms = append(forms, word+"s")
	}
	endings := pluralEndings
	if len(word) >= shortestClassical {
		endings = slices.Concat(endings, classicalEndings)
	}
	for _, ending := range endings {
		if root, found := strings.CutSuffix(word, ending[0]); found && (len(root) > 1 || len(ending[0]) > 2) {
			forms = append(forms, root+ending[1])
		}
	}
	if word == "man" {
		forms = append(forms, "men")
	}
	// HA does not find "has".
	forms = slices.DeleteFunc(forms, func(form string) bool { return form != word && IsStopWord(form) })
	for _, form := range forms {
		if spelled := analyse(form).american(); !slices.Contains(forms, spelled) {
			forms = append(forms, spelled)
		}
	}
	return forms
}

var inflectedEndings = []string{
	"", "s", "e", "es", "ed", "ing", "ings", "ely", "ly", "y", "ies", "ied",
	"al", "als", "ally", "ic", "ics", "ive", "ively", "ion", "ions", "ity", "ities",
}

// Inflections returns a folded word with the other forms of it that have its stem: "tuned" with tune, tunes and tuning.
func Inflections(word string) []string {
	stem, forms := StemOf(word), []string{word}
	root := strings.TrimRight(stem, "ei")
	for _, ending := range inflectedEndings {
		if form := root + ending; Stem(form) == stem && !slices.Contains(forms, form) {
			forms = append(forms, form)
		}
	}
	for _, form := range WithPlurals(word) {
		if !slices.Contains(forms, form) {
			forms = append(forms, form)
		}
	}
	return forms
}

// UnstemmedPlural returns the plural of a folded word such as "mrna" or "gpu", which the stemmer
// leaves as it is for want of a vowel or for its "us". For other words it returns "".
func UnstemmedPlural(word string) string {
	const shortest = 3 // or "ga" would find gas
	if len(word) < shortest || !isASCII(word) || isDigit(word[len(word)-1]) {
		return ""
	}
	isAcronym := !strings.ContainsAny(word[:len(word)-1], "aeiouy") || strings.HasSuffix(word, "u")
	if plural := word + "s"; isAcronym && !strings.HasSuffix(word, "s") && Stem(plural) == plural && !IsStopWord(plural) {
		return plural
	}
	return ""
}
