package paper

import (
	"net/url"
	"regexp"
	"strings"
)

// views are the words that publishers add to a DOI to name one form of the paper.
const views = `(?:full|full-text|fulltext|abstract|abs|summary|short|long|e?pdf|epub|html|meta|` +
	`references|citedby|figures|metrics|suppinfo|suppl_file/.*)`

var (
	// view is any ending that a publisher's address may put after a DOI. plainView is only those that no DOI has itself.
	view            = regexp.MustCompile(`(?i)(?:[./]` + views + `|\+html|/)+$|[?#].*`)
	plainView       = regexp.MustCompile(`(/.*?[^/])(?:/` + views + `|/-/.*|\.pdf|/)+$`)
	preprintVersion = regexp.MustCompile(`^(10\.(?:1101|64898)/[\d.]+)v\d+.*`)
	// oxfordEnding is the article number that Oxford University Press puts after a DOI.
	oxfordEnding = regexp.MustCompile(`^(10\.1093/[a-z]+/[a-z]+\d+)/\d.*`)

	// A library's proxy puts its own name after the host's, with or without hyphens for the dots, or takes the address as a parameter.
	proxiedHost = regexp.MustCompile(`^(?:https?://)?(?:0-)?(?:(?:www|dx)[-.])?` +
		`(doi[-.]org|arxiv[-.]org|(?:pubmed[-.])?ncbi[-.]nlm[-.]nih[-.]gov)[.:][^/]+/`)
	proxyLogin = regexp.MustCompile(`^https?://[^?]+\?(?:[^?]*&)?q?url=(.+)|^https?://go\.openathens\.net/[^?]*\?url=(.+)`)
)

// WithoutView removes what a publisher's address adds after a DOI, such as "/full" or "v2.pdf".
func WithoutView(doi string) string {
	return oxfordEnding.ReplaceAllString(withoutPlainView(view.ReplaceAllString(doi, "")), "$1")
}

// withoutPlainView removes the endings that no DOI has.
func withoutPlainView(doi string) string {
	return preprintVersion.ReplaceAllString(plainView.ReplaceAllString(doi, "$1"), "$1")
}

// withoutProxy returns the address, in lower case, that one through a library's proxy stands for.
func withoutProxy(address string) string {
	if !strings.Contains(address, "/") || strings.HasPrefix(address, "10.") {
		return address
	}
	if found := proxyLogin.FindStringSubmatch(address); found != nil {
		if inner, err := url.PathUnescape(found[1] + found[2]); err == nil {
			address = strings.ToLower(inner)
		}
	}
	if found := proxiedHost.FindStringSubmatch(address); found != nil {
		return strings.ReplaceAll(found[1], "-", ".") + "/" + address[len(found[0]):]
	}
	return address
}
