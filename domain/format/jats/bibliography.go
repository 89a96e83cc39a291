package jats

import (
	"cmp"
	"regexp"
	"strconv"

	"github.com/PuerkitoBio/goquery"

	"citewatch/domain/citation"
	"citewatch/domain/paper"
)

const citationElements = "mixed-citation, element-citation, citation, nlm-citation"

var year = regexp.MustCompile(`\d{4}`)

// A bibliography is an article's references, and where in them each id of the document points.
type bibliography struct {
	entries []paper.Reference
	places  map[string]int
}

func readBibliography(refs *goquery.Selection) bibliography {
	list := bibliography{places: map[string]int{}}
	for i, ref := range refs.EachIter() {
		forms := ref.Find(citationElements)
		for _, element := range ref.AddSelection(forms).EachIter() {
			if id, has := element.Attr("id"); has {
				list.places[id] = i
			}
		}
		// An entry may come both as printed and as fields, or be a mere note.
		printed, tagged := forms.Filter("mixed-citation").First(), forms.Not("mixed-citation").First()
		if forms.Length() == 0 {
			printed = ref
		}
		entry := fieldsOf(tagged.AddSelection(printed).First())
		entry.Raw = asPrinted(printed.AddSelection(tagged).First())
		list.entries = append(list.entries, citation.Complete(entry))
	}
	return list
}

func fieldsOf(element *goquery.Selection) paper.Reference {
	id := func(kind string) string { return textOf(element.Find(`[pub-id-type="` + kind + `"]`)) }
	entry := paper.Reference{
		Title: textOf(element.Find("article-title, chapter-title, part-title, data-title")),
		Venue: cmp.Or(textOf(element.Find("source")), textOf(element.Find("conf-name"))),
		DOI:   id("doi"),
		ArXiv: id("arxiv"),
		PMID:  cmp.Or(id("pmid"), id("medline")),
	}
	// The title of a book is its source.
	kind := element.AttrOr("publication-type", element.AttrOr("citation-type", ""))
	mayBeBook := kind != "journal" && element.Find("volume").Length() == 0
	if entry.Title == "" && mayBeBook {
		entry.Title, entry.Venue = textOf(element.Find("source")), ""
	}
	entry.Year, _ = strconv.Atoi(year.FindString(textOf(element.Find("year")))) // 0 stands for unknown

	groups := element.ChildrenFiltered(`person-group[person-group-type="author"], person-group:not([person-group-type])`)
	for _, name := range element.AddSelection(groups).ChildrenFiltered(nameElements).EachIter() {
		entry.Authors = append(entry.Authors, nameOf(name))
	}
	for _, link := range element.Find("ext-link[href]").EachIter() {
		address := link.AttrOr("href", "")
		entry.DOI = cmp.Or(entry.DOI, paper.ParseAs(paper.DOI, address).Value())
		entry.ArXiv = cmp.Or(entry.ArXiv, paper.ParseAs(paper.ArXiv, address).Value())
		if kind := link.AttrOr("ext-link-type", ""); kind == "pmid" || kind == "pubmed" {
			entry.PMID = cmp.Or(entry.PMID, address)
		}
	}
	return entry
}

func asPrinted(element *goquery.Selection) string {
	element.Find(`label, [pub-id-type]:not([pub-id-type="doi"])`).Remove()
	punctuate(element.Find("name, string-name"), " ")
	punctuate(element.Find("person-group"), ", ")
	punctuate(element, ". ")
	return textOf(element)
}
