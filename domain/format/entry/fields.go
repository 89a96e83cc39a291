package entry

import (
	"strings"

	"citewatch/domain/format/markup"
	"citewatch/domain/format/tex"
)

// Fields are an entry's values by name, as written. Where a method takes several
// names, they are the ones that different programs use, the best first.
type Fields map[string][]string

// Add appends a value to those of its name.
func (f Fields) Add(name, value string) { f[name] = append(f[name], value) }

// Continue adds lines to the last value of a name.
func (f Fields) Continue(name string, lines []string) {
	if len(lines) > 0 {
		values := f[name]
		values[len(values)-1] += "\n" + strings.Join(lines, "\n")
	}
}

// All returns the values under all the names, without blank ones.
func (f Fields) All(names ...string) []string {
	var values []string
	for _, name := range names {
		for _, value := range f[name] {
			if value = strings.TrimSpace(value); value != "" {
				values = append(values, value)
			}
		}
	}
	return values
}

// Preferred returns the values of the first name that has any.
func (f Fields) Preferred(names ...string) []string {
	for _, name := range names {
		if values := f.All(name); values != nil {
			return values
		}
	}
	return nil
}

// First returns the first value that is not blank, or "".
func (f Fields) First(names ...string) string {
	if values := f.Preferred(names...); values != nil {
		return values[0]
	}
	return ""
}

// Text is First as plain text.
func (f Fields) Text(names ...string) string { return Plain(f.First(names...)) }

// Plain resolves the markup in a value, and the TeX that a detour through BibTeX left in it.
func Plain(value string) string {
	if tex.HasCommands(value) {
		value = tex.Text(value)
	}
	return markup.Typed(value)
}

// SplitLines returns each line of the values. Some formats list several names under one tag, one on each line.
func SplitLines(values []string) []string { return strings.Split(strings.Join(values, "\n"), "\n") }

// Map converts each of a list of values.
func Map(values []string, convert func(string) string) []string {
	converted := make([]string, len(values))
	for i, value := range values {
		converted[i] = convert(value)
	}
	return converted
}
