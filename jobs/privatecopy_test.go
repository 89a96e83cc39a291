package jobs_test

import (
	"testing"

	"citewatch/jobs/jobstest"
)

func TestAWatchedPagesOpenCopyStaysPrivate(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	watcher := w.Reader(reader, watching(w.Internet.List("/lab")))
	w.Run()
	file := w.Internet.Put("/files/draft.xml", `<?xml version="1.0"?><article>
		<front><article-meta><title-group><article-title>An invented manuscript on buoys</article-title></title-group></article-meta></front>
		<body><sec><title>Methods</title><p>We moored six buoys.</p></sec></body></article>`)
	w.Internet.List("/lab", w.Internet.Put("/p/1", `<html><head><meta name="citation_title" content="An invented manuscript on buoys">
		<meta name="citation_author" content="Rowan Vale"><meta name="citation_pdf_url" content="`+file+`"></head></html>`), "Draft")
	w.Run()

	if own := w.Count(`records WHERE origin = 'full text' AND owner_id = $1`, watcher.ID); own != 1 || librarySize(t, w) != 0 {
		t.Errorf("the watcher has %d full texts, and the public library %d papers", own, librarySize(t, w))
	}
}
