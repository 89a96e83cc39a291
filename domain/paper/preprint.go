package paper

import (
	"regexp"
	"slices"
)

var (
	preprintDOI   = regexp.MustCompile(`^10\.(1101/\d|64898/|21203/|2139/ssrn|20944/|26434/|3123[45]/|31219/|36227/|22541/)`)
	preprintVenue = regexp.MustCompile(`(?i)rxiv|preprint|^ssrn|^research square`)
)

// IsPreprint reports whether the record describes a preprint.
func (r Record) IsPreprint() bool {
	onlyOnArXiv := r.ArXiv != "" && r.DOI == "" && r.Venue == ""
	return r.Type == Preprint || onlyOnArXiv || preprintDOI.MatchString(r.DOI) || preprintVenue.MatchString(r.Venue)
}

// ShowsPublished reports whether the record is of a published version, or names one.
func (r Record) ShowsPublished() bool {
	isArticle := func(id ID) bool { return id.Scheme() == DOI && !preprintDOI.MatchString(id.Value()) }
	// The DOI in an arXiv record is the journal's.
	return !r.IsPreprint() || slices.ContainsFunc(r.Versions, isArticle) || r.ArXiv != "" && isArticle(newID(DOI, r.DOI))
}
