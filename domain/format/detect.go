package format

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"citewatch/domain/format/biorxiv"
	"citewatch/domain/format/crossref"
	"citewatch/domain/format/csl"
	"citewatch/domain/format/endnote"
	"citewatch/domain/format/entry"
	"citewatch/domain/format/europepmc"
	"citewatch/domain/format/feed"
	"citewatch/domain/format/jats"
	"citewatch/domain/format/markup"
	"citewatch/domain/format/oai"
	"citewatch/domain/format/openalex"
	"citewatch/domain/format/pubmed"
	"citewatch/domain/format/webpage"
	"citewatch/domain/format/zotero"
	"citewatch/domain/paper"
)

// A documentParser reads a whole document.
type documentParser func(data []byte) ([]paper.Record, []paper.Problem, error)

const knownFormats = "citewatch reads PDF, JATS, BibTeX, RIS, PubMed's .nbib, CSL-JSON, the exports of EndNote, Zotero, Web of Science and Ovid, " +
	"CSV and Excel sheets, lists of identifiers or references, JSON Lines, saved replies of its sources, feeds and web pages"

var (
	// recordLine may come after a few broken lines, which must not hide the rest of the file.
	recordLine = regexp.MustCompile(`\A(?:.*\n){0,5}?\s*\{[ \t]*"`)
	// markupStart is not the "<1>" that Ovid numbers records with, nor an address in angle brackets.
	markupStart = regexp.MustCompile(`\A<(?:[!?]|[a-zA-Z][\w.-]*(?::[a-zA-Z][\w.-]*)?(?:[\s/>]|\z))`)
	// plainError is how services word an error that has no envelope. Nothing else of an unknown file is quoted.
	plainError = regexp.MustCompile(`(?i)\A[a-z ]{0,40}(?:exceeded|not found|error|unavailable|forbidden)[a-z ]{0,40}\.?\z`)
)

func isJSONLines(start []byte) bool {
	start = bytes.TrimSpace(start)
	if bytes.Contains(start, []byte("}\r{")) {
		return false // its lines end as on the old Macintosh, and readJSON needs none
	}
	return recordLine.Match(start) && start[0] != '<' && !arrayStart.Match(start) && serviceParser(start) == nil && !csl.IsItem(topLevelKeys(start))
}

// parserFor tells the format of what is not JSON Lines, or says what the file is instead.
func parserFor(start []byte, columns Columns) (entry.Parser, error) {
	start = bytes.TrimSpace(start)
	if service := serviceParser(start); service != nil {
		return wholeDocument(service), nil
	}
	switch {
	case len(start) == 0:
		return nil, errors.New("the file is empty")
	case markupStart.Match(start):
		return markupParser(start)
	case jsonStart.Match(start):
		return readJSON, nil
	case plainError.Match(start):
		return nil, fmt.Errorf("the file holds only an error message: %s", start)
	}
	return bibliographyParser(start, columns)
}

// serviceParser returns the parser of the service whose JSON reply this is, or nil.
// A reply is often one line long, so only its keys tell it from JSON Lines.
func serviceParser(start []byte) documentParser {
	keys := topLevelKeys(start)
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(wanted, func(key string) bool { return slices.Contains(keys, key) })
	}
	switch {
	case has("authorships", "publication_year") && has("display_name"):
		return openalex.Records
	case has("title"):
		return nil
	case has("message-type"):
		return crossref.Records
	case has("meta") && has("results"), has("error") && has("message"):
		return openalex.Records
	case has("esearchresult", "error"):
		return pubmed.Records
	case has("hitcount", "errcode"), slices.Equal(keys, []string{"version"}):
		return europepmc.Records
	case has("messages"):
		return biorxiv.Records
	}
	return nil
}

// topLevelKeys returns, in lower case, the keys of the first JSON object as far as start reaches.
func topLevelKeys(start []byte) []string {
	decoder := json.NewDecoder(bytes.NewReader(start))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return nil
	}
	var keys []string
	for {
		token, _ := decoder.Token()
		key, ok := token.(string)
		if !ok {
			return keys
		}
		keys = append(keys, strings.ToLower(key))
		if decoder.Decode(new(json.RawMessage)) != nil {
			return keys
		}
	}
}

func markupParser(start []byte) (entry.Parser, error) {
	switch root := rootElement(start); root {
	case "OAI-PMH":
		return wholeDocument(oai.Records), nil
	case "xml", "records":
		return xmlSet(root, "(?i:record)", endnote.XMLRecords), nil
	case "rss", "RDF", "feed":
		if root == "RDF" && zotero.Is(start) {
			return wholeDocument(zotero.Records), nil
		}
		return wholeDocument(feed.Records), nil
	case "PubmedArticleSet":
		return xmlSet(root, "Pubmed(?:Book)?Article", pubmed.Records), nil
	case "eFetchResult", "eSearchResult":
		return wholeDocument(pubmed.Records), nil
	case "errorBean":
		return wholeDocument(europepmc.Records), nil
	case "pmc-articleset":
		return xmlSet(root, "article", jats.Records), nil
	case "article":
		return wholeDocument(jats.Records), nil
	default:
		if bytes.HasPrefix(start, []byte("<?xml ")) && root != "html" {
			return nil, fmt.Errorf("the file is XML of an unknown kind, <%s>; %s", root, knownFormats)
		}
		return wholeDocument(webpage.Records), nil
	}
}

func rootElement(start []byte) string {
	const prologBytes = 64 << 10
	decoder := markup.NewDecoder(start[:min(len(start), prologBytes)])
	for {
		token, err := decoder.Token()
		if err != nil {
			return ""
		}
		if element, ok := token.(xml.StartElement); ok {
			return element.Name.Local
		}
	}
}
