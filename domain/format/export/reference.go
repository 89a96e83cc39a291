package export

import (
	"slices"
	"strings"
	"unicode"

	"citewatch/domain/format/byline"
	"citewatch/domain/format/entry"
	"citewatch/domain/format/tex"
	"citewatch/domain/paper"
)

// Reference writes a record as a line of a bibliography, in the manner of APA.
func Reference(r paper.Record) string {
	r = fitForExport(r)
	year := "(n.d.)"
	if r.Date != "" {
		year = "(" + yearOf(r) + ")"
	}
	parts := []string{referenceAuthors(r.Authors) + " " + year, tex.Readable(r.Title), placeOfPublication(r)}
	if len(r.Authors) == 0 {
		parts[0], parts[1] = parts[1], year
	}
	var line string
	for _, part := range parts {
		if part != "" && !strings.ContainsAny(part[len(part)-1:], ".?!") {
			part += "."
		}
		line = strings.TrimSpace(line + " " + part)
	}
	if ids := r.IDs(); len(ids) > 0 {
		r.URL = ids[0].URL()
	}
	return strings.TrimSpace(line + " " + r.URL)
}

func referenceAuthors(authors []string) string {
	const most = 20
	last, joint := len(authors)-1, ", & "
	if last < 1 {
		return strings.Join(entry.Map(authors, withInitials), "")
	}
	if len(authors) > most {
		joint = ", … "
	}
	return strings.Join(entry.Map(authors[:min(last, most-1)], withInitials), ", ") + joint + withInitials(authors[last])
}

// withInitials writes "Ida-Lena B. Mörk" as "Mörk, I.-L. B.".
func withInitials(name string) string {
	parts := byline.PartsOf(byline.Name(name))
	if parts.Given == "" {
		return name
	}
	given := strings.Fields(strings.ReplaceAll(parts.Given, ".", " "))
	return joinPresent(parts.Family, strings.Join(entry.Map(given, initialsOf), " "), parts.Suffix)
}

// initialsOf writes "Ida-Lena" as "I.-L.".
func initialsOf(given string) string {
	var initials []string
	for part := range strings.FieldsFuncSeq(given, func(r rune) bool { return r == '-' }) {
		initials = append(initials, string(unicode.ToUpper([]rune(part)[0]))+".")
	}
	return strings.Join(initials, "-")
}

func placeOfPublication(r paper.Record) string {
	volume := r.Volume
	if r.Issue != "" {
		volume += "(" + r.Issue + ")"
	}
	return joinPresent(r.Venue, volume, strings.ReplaceAll(r.Pages, "-", "–"))
}

func joinPresent(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}
