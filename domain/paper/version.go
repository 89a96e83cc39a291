package paper

import (
	"regexp"
	"time"
)

// The rules here decide whether two publications are versions of one work: a preprint and its article, or numbered versions.

// maxYearsApart covers the way from a preprint or a meeting into a journal.
const maxYearsApart = 3

// mayBeVersions reports whether two publications with one title and the same authors can be of one work.
func (p pair) mayBeVersions() bool {
	closeInTime := p.place.yearsApart <= maxYearsApart
	return p.haveDistinctiveTitles() && closeInTime || p.abstract >= revisedAbstract
}

func (p pair) judgePreprintAndArticle() Relation {
	switch {
	case p.isArticleUnderSameTitle():
		return SameWork
	case p.isRetitled() && p.preprintCameFirst():
		return Retitled
	}
	return Unrelated
}

func (p pair) isArticleUnderSameTitle() bool {
	switch {
	case p.title.match < misspeltTitle, p.authors == conflicts:
		return false
	case p.authors == agrees:
		return p.mayBeVersions()
	case p.abstract >= revisedAbstract:
		return true
	}
	// One record has no authors, and the abstracts do not vouch for it, so the title must be enough by itself.
	return p.abstract != otherAbstract && p.haveUniqueTitles() && p.mayBeVersions()
}

// How alike the titles of a preprint and its retitled article must be, as the cosine of their words.
// The less the abstracts and the authors have in common, the more is asked of the titles.
const (
	minCosineWithSameAbstract    = 0.2
	minCosineWithRevisedAbstract = 0.4
	// minCosineWithWeakEvidence is for abstracts that are merely related, and for a record without authors.
	minCosineWithWeakEvidence = 0.75

	// These are for pairs whose abstracts cannot be compared.
	minCosineWithSameTeam    = 0.25
	minCosineWithGrownTeam   = 0.4
	minCosineWithSameLeaders = 0.6
	minCosineWithSimilarTeam = 0.7
	minCosineWithOtherTeam   = 0.8
)

// isRetitled reports whether the records are alike enough to be one paper under two titles.
func (p pair) isRetitled() bool {
	switch cosine := p.title.cosine; {
	case p.abstract == otherAbstract:
		return false
	case p.title.match == seriesTitle && p.abstract != sameAbstract:
		return false
	case p.authors == conflicts:
		// One record may name a consortium, and the other its members.
		return p.title.match >= misspeltTitle && p.haveUniqueTitles()
	case p.abstract == sameAbstract:
		return cosine >= minCosineWithSameAbstract || p.team.isIdentical()
	case p.abstract == revisedAbstract:
		return cosine >= minCosineWithRevisedAbstract
	case p.abstract == relatedAbstract, p.authors == unknown:
		return cosine >= minCosineWithWeakEvidence && p.haveUniqueTitles()
	default:
		return cosine >= p.team.minTitleCosine()
	}
}

// minTitleCosine is how alike two titles must be when only the authors can support them.
func (l teamLikeness) minTitleCosine() float64 {
	const (
		// One or two people write many papers together, so their names say little. Six seldom do, in whatever order.
		smallTeam, largeTeam = 3, 6
		// An article often has an author more than its preprint: one in five, or one in four.
		grownTeamShare, similarTeamShare = 0.8, 0.75
	)
	sameLeaders := l.sameFirst && l.sameLast
	nobodyLeft := l.shared == l.fewer
	switch {
	case l.isIdentical() && l.fewer >= smallTeam && (sameLeaders || l.fewer >= largeTeam):
		return minCosineWithSameTeam
	case sameLeaders && nobodyLeft && l.share() >= grownTeamShare:
		return minCosineWithGrownTeam
	case sameLeaders && l.share() >= similarTeamShare:
		return minCosineWithSameLeaders
	case l.sameFirst, l.share() >= similarTeamShare:
		return minCosineWithSimilarTeam
	}
	return minCosineWithOtherTeam
}

// preprintCameFirst reports whether the preprint is dated before the article, and not too long before.
func (p pair) preprintCameFirst() bool {
	const slack = 45 * 24 * time.Hour // a preprint is sometimes posted on acceptance
	if p.place.year == unknown || p.place.yearsApart > maxYearsApart {
		return false
	}
	preprint, article := p.a, p.b
	if article.preprint {
		preprint, article = article, preprint
	}
	// The article's date may be only a year or a month, so only that much is compared.
	earliest := DateOf(preprint.date.Time().Add(-slack))
	return earliest[:min(len(earliest), len(article.date))] <= article.date
}

var (
	// versionNumber ends the DOI of each version at F1000Research, eLife, the Cochrane Library and their like.
	versionNumber = regexp.MustCompile(`(\d)\.\d{1,2}$|(?:[./_-]v|\.pub)\d{1,2}$`)
	// issueNumber ends the DOI of an article that is numbered within a volume or a year.
	issueNumber = regexp.MustCompile(`\D(?:\d{1,2}|(?:19|20)\d\d)\.\d{1,2}$`)
	versionNote = regexp.MustCompile(`(?i)[\[(](?:version |v)\d+\b`)
)

// areNumberedVersions reports whether the DOIs differ only in the number of a version. The titles or
// the abstracts must agree too, since a journal may number the articles of an issue in the same way.
func (p pair) areNumberedVersions() bool {
	const minTitleCosine = 0.5 // a new version may have a revised title
	if !differOnlyInVersion(p.a.doi, p.b.doi) || p.authors == conflicts {
		return false
	}
	similarTitles := p.title.cosine >= minTitleCosine
	numberedWithinIssue := issueNumber.MatchString(p.a.doi) || issueNumber.MatchString(p.b.doi)
	switch {
	case p.a.title.numbered || p.b.title.numbered:
		return similarTitles
	case numberedWithinIssue, p.place.pages == conflicts, p.title.match == seriesTitle, p.areSiblings():
		return false
	case p.title.match >= misspeltTitle && p.haveDistinctiveTitles():
		return true
	}
	return similarTitles && p.abstract >= revisedAbstract
}

func differOnlyInVersion(doi, other string) bool {
	return doi != "" && doi != other && versionNumber.ReplaceAllString(doi, "$1") == versionNumber.ReplaceAllString(other, "$1")
}
