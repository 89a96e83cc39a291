package paper

import (
	"cmp"
	"slices"
	"strings"
)

// A wrong merge hides a paper, and a missed one only shows it twice, so these rules lean to "different".

// Relation says what two records are to each other.
type Relation int

// The degrees of kinship, in rising order.
const (
	// Different are different papers, even if some third record resembles both.
	Different Relation = iota
	// Unrelated records give no reason to join them, and none against it.
	Unrelated
	// Retitled records are probably a preprint and its article, unless either has a better match.
	Retitled
	// SameWork records are two publications of one work, such as a preprint and its article.
	SameWork
	// SamePublication records describe the very same publication.
	SamePublication
)

// A Likeness is a Relation, and a score that ranks the records that have it.
type Likeness struct {
	Relation
	Score float64
}

// Compare returns a positive number if l is the better match, and a negative one if other is.
func (l Likeness) Compare(other Likeness) int {
	return cmp.Or(cmp.Compare(l.Relation, other.Relation), cmp.Compare(l.Score, other.Score))
}

// A pair is two records, compared field by field.
type pair struct {
	a, b     *Traits
	title    titleLikeness
	team     teamLikeness
	authors  agreement
	place    placeLikeness
	abstract abstractMatch
}

// Compare judges two records. Their order does not matter.
func Compare(a, b *Traits) Likeness {
	p := pair{
		a: a, b: b,
		title:    compareTitles(a.title, b.title),
		team:     compareTeams(a.team, b.team),
		place:    comparePlaces(a.place, b.place),
		abstract: compareAbstracts(a.abstract, b.abstract),
	}
	p.authors = p.team.agreement()
	return Likeness{p.kinship(), p.title.cosine + p.team.share()}
}

func (p pair) kinship() Relation {
	sharesID := p.shareIdentifier()
	switch {
	case sharesID && p.sameStage():
		return SamePublication
	case sharesID, p.a.namesAsVersion(p.b), p.b.namesAsVersion(p.a), p.areNumberedVersions():
		return SameWork
	case p.areSurelyDifferent():
		return Different
	case p.sameStage():
		return p.judgeSameStage()
	}
	return p.judgePreprintAndArticle()
}

// sameStage reports whether both records are preprints, or both are published.
func (p pair) sameStage() bool { return p.a.preprint == p.b.preprint }

// areSurelyDifferent finds the signs of two papers that no likeness in other fields outweighs.
func (p pair) areSurelyDifferent() bool {
	onlyOneIsNotice := p.a.title.notice != p.b.title.notice && p.title.match < sameTitle
	if onlyOneIsNotice || compareValues(p.a.arxiv, p.b.arxiv) == conflicts {
		return true
	}
	// On one page of one volume, a small difference between titles is a database's slip, unless the identifiers differ too.
	if p.place.samePage() {
		return p.haveDifferentIDs() && p.areSiblings()
	}
	return p.areSiblings() || p.isProtocolAndStudy()
}

// shareIdentifier reports whether an identifier says that the records are of one paper.
func (p pair) shareIdentifier() bool {
	same := func(a, b string) bool { return compareValues(a, b) == agrees }
	a, b := p.a, p.b
	return same(a.arxiv, b.arxiv) || same(a.pmid, b.pmid) || same(a.openAlex, b.openAlex) || same(a.doi, b.doi) && p.canTrustSharedDOI()
}

// canTrustSharedDOI asks for some other agreement, since chapters carry their book's DOI, and a meeting's abstracts that of their supplement.
func (p pair) canTrustSharedDOI() bool {
	const minTitleOverlap = 0.5 // more than half of the shorter title
	switch {
	case p.a.preprint || p.b.preprint:
		return true
	case p.title.match >= misspeltTitle && (p.authors != conflicts || p.place.pages != conflicts):
		return true
	case p.place.pages == conflicts, p.authors == conflicts, p.title.match == seriesTitle:
		return false
	case p.title.match == shortenedTitle, p.abstract == sameAbstract, p.authors == agrees && p.place.sameRange:
		return true
	}
	return p.title.overlap > minTitleOverlap && p.abstractsAllowCopy() && (p.authors == unknown || p.team.sameFirst)
}

// abstractsAllowCopy reports whether the abstracts are alike, or one is missing.
func (p pair) abstractsAllowCopy() bool { return p.abstract >= unknownAbstract }

func (t *Traits) namesAsVersion(other *Traits) bool {
	return slices.ContainsFunc(t.versions, func(id ID) bool { return slices.Contains(other.ids, id) })
}

// judgeSameStage judges two preprints, or two published records.
func (p pair) judgeSameStage() Relation {
	switch {
	case p.isCopyOnSamePage():
		return SamePublication
	case p.areTwoPublications():
		// Two in one venue are a column, a yearly report, or the parts of a series.
		if !p.inOneVenue() && p.title.match >= misspeltTitle && p.authors == agrees && p.mayBeVersions() {
			return SameWork
		}
		return Different
	case p.isCopy():
		return SamePublication
	case p.authors == conflicts:
		return Different
	}
	return Unrelated
}

func (p pair) haveDifferentIDs() bool {
	return compareValues(p.a.doi, p.b.doi) == conflicts || compareValues(p.a.pmid, p.b.pmid) == conflicts
}

// areTwoPublications reports whether identifiers or places tell the records apart.
// The dates of two preprints do not count, since each revision has its own.
func (p pair) areTwoPublications() bool {
	if p.a.preprint {
		return p.haveDifferentIDs() || p.place.venue == conflicts
	}
	return p.haveDifferentIDs() || p.place.differ()
}

// inOneVenue goes by the prefixes of the DOIs where a preprint does not name its server.
func (p pair) inOneVenue() bool {
	if p.place.venue != unknown {
		return p.place.venue == agrees
	}
	ourPrefix, _, _ := strings.Cut(p.a.doi, "/")
	theirPrefix, _, _ := strings.Cut(p.b.doi, "/")
	return p.a.preprint && compareValues(ourPrefix, theirPrefix) == agrees
}

// isCopyOnSamePage judges records of one page, which can hold several abstracts by one team, or several letters under one title.
func (p pair) isCopyOnSamePage() bool {
	switch {
	case !p.place.samePage():
		return false
	case p.haveDifferentIDs():
		return p.authors == agrees && p.title.match == sameTitle && p.haveDistinctiveTitles()
	case p.authors == conflicts:
		return p.title.match >= misspeltTitle && (p.place.sameRange || p.team.shared > 0)
	case p.authors == unknown:
		return p.title.match >= shortenedTitle && (p.haveDistinctiveTitles() || p.place.venue == agrees)
	}
	const minTitleCosine = 0.75 // a team's other abstracts on the page share less
	mayBeTranslated := p.place.sameRange && p.place.venue == agrees
	return p.title.match >= shortenedTitle || p.team.sameFirst && (p.title.cosine >= minTitleCosine || mayBeTranslated)
}

// isCopy judges records that no place or identifier sets apart.
func (p pair) isCopy() bool {
	sameDate := p.a.date == p.b.date && len(p.a.date) > len("YYYY")
	switch {
	case p.authors == conflicts, p.title.match < shortenedTitle:
		return false
	case p.title.match == shortenedTitle:
		sameAuthors := p.authors == agrees && (p.team.sameFirst || p.team.isIdentical())
		sameYearAndBothPlaced := p.place.year == agrees && p.place.venue != unknown
		return sameAuthors && sameYearAndBothPlaced && p.haveDistinctiveTitles() && p.abstractsAllowCopy()
	case p.abstract == sameAbstract:
		return true
	case p.authors == unknown:
		return p.abstractsAllowCopy() && (p.haveUniqueTitles() || p.haveDistinctiveTitles() && sameDate)
	case p.haveDistinctiveTitles() && !p.mayBeColumn():
		return true
	}
	// The title is short, and its authors may have used it more than once.
	unlikelyToRecur := !p.a.title.recurring && p.place.year == agrees && (p.team.shared > 1 || p.place.venue == unknown)
	return p.abstractsAllowCopy() && (sameDate || p.place.pages == agrees || unlikelyToRecur)
}

// mayBeColumn holds for a short title under which one person may write for one journal several times a year.
func (p pair) mayBeColumn() bool {
	return p.a.title.mayHeadColumn() && p.team.more == 1 && p.place.venue == agrees && p.abstract == unknownAbstract && !p.a.preprint
}

func (p pair) haveDistinctiveTitles() bool { return p.a.title.distinctive && p.b.title.distinctive }

// haveUniqueTitles reports whether both titles are too long to have been chosen twice.
func (p pair) haveUniqueTitles() bool {
	return min(len(p.a.title.words), len(p.b.title.words)) >= uniqueTitleWords
}
