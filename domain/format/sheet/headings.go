package sheet

import (
	"regexp"
	"slices"
	"strings"

	"citewatch/domain/text"
)

// The headings that reference managers, databases and screening tools give each column,
// the best first, without case, spaces or punctuation.
var (
	titleColumn = strings.Fields(`title articletitle documenttitle itemtitle papertitle primarytitle titleprimary studytitle
		worktitle displayname ti t1 titel titre titulo titolo`)
	doiColumn     = strings.Fields("doi itemdoi doilink doiurl dois idsdoi digitalobjectidentifier di do")
	pmidColumn    = strings.Fields("pmid pubmedid medlinepmid idspmid pm")
	arxivColumn   = strings.Fields("arxiv arxivid")
	authorsColumn = strings.Fields(`authorfullnames author authors authornames authorsprimary primaryauthors
		authorshipsauthordisplayname authorshipsrawauthorname creators creator contributors af fa au a1
		autoren auteurs auteur autores autori editor`)
	yearColumn = strings.Fields("publicationyear year pubyear publishedyear yearpublished yearofpublication py yr jahr annee ano anno")
	dateColumn = strings.Fields("date publicationdate datepublished dateofpublication pubdate published pd")

	journalColumn = strings.Fields(`publicationtitle journal venue sourcetitle journalbook journaltitle journalname periodicalfull
		periodical pubtitle publicationname containertitle primarylocationsourcedisplayname primarylocationdisplayname
		hostvenuedisplayname sodisplayname jn zeitschrift revue revista`)
	venueColumn = slices.Concat(journalColumn, strings.Fields(`booktitle anthologytitle secondarytitle titlesecondary
		periodicalabbrev publication so source conferencename publisher`))

	abstractColumn   = strings.Fields("abstractnote abstract ab")
	urlColumn        = strings.Fields("url link articleurl doilink fulltextlink sourcelinkout externalurl links documenturl plink")
	collectionColumn = strings.Fields("collections collection groups folders foldersfiledin")
	firstPageColumn  = strings.Fields("pages pagination pagestart startpage firstpage bibliofirstpage bp")
	lastPageColumn   = strings.Fields("pageend endpage lastpage otherpages bibliolastpage ep")

	// namingColumns are the columns that can name a paper.
	namingColumns = slices.Concat(titleColumn, doiColumn, pmidColumn, arxivColumn)
	known         = slices.Concat(namingColumns, authorsColumn, yearColumn, dateColumn, venueColumn, abstractColumn, urlColumn, collectionColumn)
)

// databaseName is what a reviewer's own "Source" column holds: where the paper was found.
var databaseName = regexp.MustCompile(`(?i)^(?:scopus|pubmed|medline|embase|web of science|wos|cinahl|psycinfo|google scholar|crossref|openalex)$`)

func columnName(heading string) string {
	return strings.Join(text.Words(strings.Replace(strings.ToLower(heading), "(s)", "s", 1)), "")
}
