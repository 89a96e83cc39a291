package webpage

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"citewatch/domain/format/link"
	"citewatch/domain/paper"
)

var (
	// otherSites hold no papers, except at addresses that name an identifier or a PDF.
	otherSites = strings.Fields(`github.com gitlab.com bitbucket.org huggingface.co pypi.org cran.r-project.org colab.research.google.com
		twitter.com x.com bsky.app facebook.com instagram.com linkedin.com reddit.com mastodon.social t.me medium.com
		youtube.com youtu.be vimeo.com bilibili.com slideslive.com slideshare.net speakerdeck.com flickr.com
		scholar.google.com maps.google.com orcid.org wikipedia.org creativecommons.org altmetric.com
		arxiv.org pubmed.ncbi.nlm.nih.gov`)
	otherFiles = strings.Fields(`.png .jpg .jpeg .gif .svg .webp .tif .tiff .mp4 .mov .avi .webm .mp3 .wav .zip .gz .tgz .tar .7z
		.ppt .pptx .key .xls .xlsx .csv .bib .ris .txt .css .js .json .xml .rss .py .ipynb`)
	// companion matches the labels of what comes with a paper but is not one.
	companion = regexp.MustCompile(`(?i)^\W*(?:source |project |video |talk )?(?:code|software|data|datasets?|demo|videos?|talk|slides|poster|` +
		`bib|bibtex|cite|supp|suppl|supplement\w*(?: \w+)?|appendix|errata|blog|press|cv|curriculum vitae|r[eé]sum[eé])(?: \(?pdf)?\W*$`)
	navigationClass = regexp.MustCompile(`(?i)(?:^|\s)(?:nav|navbar|navigation|menu|breadcrumbs?|pagination|` +
		`social[\w-]*|site-header|(?:site-)?footer)(?:\s|$)`)
	listingQuery = regexp.MustCompile(`(?i)(?:^|&)(?:q|query|search|tag|filter|sort|skip|offset|year)=`)
	writtenID    = regexp.MustCompile(`(?i)\barxiv(?:: ?|\.org/)\S+|\b10\.\d{4}\S+`)
)

// findLinks returns the page's links to possible papers, and the identifiers that it only writes out.
func findLinks(root *html.Node, base *url.URL) []Link {
	var links []Link
	positions := map[string]int{}
	add := func(l Link) {
		key := cmp.Or(string(l.ID), l.URL)
		if i, seen := positions[key]; seen {
			links[i].Text = cmp.Or(links[i].Text, l.Text)
			return
		}
		positions[key] = len(links)
		links = append(links, l)
	}
	walk(root, func(n *html.Node) bool {
		if is(n, "a") && attribute(n, "href") != "" {
			if l, ok := readAnchor(n, base); ok {
				add(l)
			}
			return false
		}
		if n.Type == html.TextNode {
			for _, id := range writtenIDs(n.Data) {
				add(Link{URL: id.URL(), ID: id, Text: entryOf(n).title().text})
			}
		}
		return true
	})
	return links
}

func writtenIDs(s string) []paper.ID {
	var ids []paper.ID
	for _, candidate := range writtenID.FindAllString(s, -1) {
		// A publisher's address with a DOI in it ends in more than the DOI.
		if id := paper.FindID(paper.WithoutView(candidate)); id != "" && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// readAnchor reports false for a link that cannot lead to a paper.
func readAnchor(a *html.Node, base *url.URL) (Link, bool) {
	label := textOf(a)
	address := link.Resolve(base, attribute(a, "href"))
	l := Link{ID: anchorID(a, address, label)}
	switch {
	case companion.MatchString(label), address == nil && l.ID == "":
		return Link{}, false
	case address == nil: // a relative link in a saved page
		l.URL = l.ID.URL()
	default:
		l.URL, l.PDF = address.String(), isPDF(address, label)
	}
	if l.ID == "" && (inNavigation(a) || !l.PDF && !mayBeLandingPage(address, base)) {
		return Link{}, false
	}

	if l.Text = asTitle(label); l.Text != "" && !isNames(label) {
		return l, true
	}
	guess := entryOf(a).title()
	if !isNames(label) || guess.evidence > sentence {
		l.Text = guess.text
	} else {
		l.Text = label // a short title can look like a name
	}
	isAuthorsPage := l.ID == "" && !l.PDF && isNames(label) && l.Text != label
	return l, !isAuthorsPage
}

func anchorID(a *html.Node, address *url.URL, label string) paper.ID {
	if address != nil {
		if id := link.ID(address); id != "" {
			return id
		}
		// A shortDOI, such as doi.org/bcd234, stands for the full one written beside it.
		if link.IsOn(address, "doi.org") {
			if ids := writtenIDs(linesOf(entryOf(a).widest()...)); len(ids) == 1 {
				return ids[0]
			}
		}
	}
	if strings.HasSuffix(label, "…") || strings.HasSuffix(label, "...") {
		return "" // an identifier in it may be cut short
	}
	return cmp.Or(writtenIDs(label)...)
}

func isPDF(address *url.URL, label string) bool {
	file := strings.ToLower(address.Path)
	return path.Ext(file) == ".pdf" || strings.Contains(file+"/", "/pdf/") || strings.EqualFold(strings.Trim(label, "[]() "), "pdf")
}

func mayBeLandingPage(address, page *url.URL) bool {
	isHomePage := strings.Trim(address.Path, "/") == "" && address.RawQuery == ""
	isThisPage := page != nil && address.String() == page.String()
	isListing := listingQuery.MatchString(address.RawQuery)
	return !isHomePage && !isThisPage && !isListing &&
		!link.IsOn(address, otherSites...) && !slices.Contains(otherFiles, strings.ToLower(path.Ext(address.Path)))
}

func inNavigation(n *html.Node) bool {
	inMargin := false
	for ancestor := range n.Ancestors() {
		switch {
		case is(ancestor, "body", "html"): // their classes describe the layout
		case is(ancestor, "nav"), attribute(ancestor, "role") == "navigation", navigationClass.MatchString(attribute(ancestor, "class")):
			return true
		case is(ancestor, "header", "footer"):
			inMargin = true
		case is(ancestor, "article", "li", "section", "main"): // these have headers and footers of their own
			inMargin = false
		}
	}
	return inMargin
}
