package web_test

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"

	"citewatch/domain/account"
	"citewatch/domain/account/userdata"
	"citewatch/domain/format"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/domain/profile/upload"
	"citewatch/web"
	"citewatch/web/webtest"
)

// importText pastes a bibliography, and returns its finished report.
func importText(site *webtest.Site, visitor webtest.Visitor, purpose upload.Purpose, text string) webtest.Page {
	report := visitor.Post("/import", "purpose", string(purpose), "pasted", text).Path
	site.Run()
	return visitor.Get(report)
}

// titlesIn reads an exported file back.
func titlesIn(t *testing.T, file string) string {
	t.Helper()
	var titles []string
	for record, err := range format.Read(strings.NewReader(file)) {
		if err != nil {
			t.Fatalf("%v in:\n%s", err, file)
		}
		titles = append(titles, record.Title)
	}
	return strings.Join(titles, " | ")
}

func TestAnImportAccountsForEveryEntry(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.Background()
	user := site.User("reader@example.org")
	visitor := site.As(user)
	const bibliography = `@article{a, title={Tool use and tooth wear in the sea otter}, doi={10.5555/invented.9}}
@article{b, title={Moss {on stone},
@book{c, title={A Book of Reeds}, author={Reed, Ansa}, year=2001}
@phdthesis{d, title={A Thesis on Rushes}, author={Tarn, Bo}, year=2002}
@article{e, title={Reed Beds}, journal=JWET, month=sep}`
	says(t, importText(site, visitor, upload.Seeds, bibliography).Prose(), "1 added", "3 title only", "0 already there", "1 unreadable", "line 2", "JWET")
	says(t, importText(site, visitor, upload.Seeds, bibliography+"\n@misc{f, title={One More on Sedges}}").Prose(), "0 added", "1 title only", "4 already there")

	documents, omitted, err := profile.Export(t.Context(), site.Pool, user.ID)
	site.Must(err)
	seeds := len(omitted)
	for _, document := range documents {
		seeds += len(document.Seeds)
	}
	if seeds != 5 {
		t.Errorf("there are %d seeds: %+v", seeds, documents)
	}
}

func TestBareIdentifiersAreLookedUpAndImportsAreNeverEmailed(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.Internet.Put("/services/crossref/works/10.5555/eels",
		`{"status": "ok", "message-type": "work", "message": {"DOI": "10.5555/eels", "title": ["Eels that I have read"]}}`)
	user := site.Reader("reader@example.org", profile.Document{Name: "Coast", Keywords: []string{"eel"}})
	visitor := site.As(user)
	importText(site, visitor, upload.Read, "https://doi.org/10.5555/EELS\n10.5555/unknown")
	says(t, visitor.Get("/saved?list=imported").Prose(), "Eels that I have read", "doi:10.5555/unknown")

	site.News(paper.Record{Title: "Eels that I have read", DOI: "10.5555/eels"}, paper.Record{Title: "Eels known only later", DOI: "10.5555/unknown"})
	site.Run()
	site.Mail.None()
	says(t, visitor.Get("/?show=all").Prose(), "Eels that I have read", "Eels known only later")
}

func TestAnUploadLeavesNoTraceForAnyoneElse(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.Background()
	other := site.As(site.Reader("other@example.org", profile.Document{Name: "Coast",
		Keywords: []string{"any:zygote"}, Citations: []string{"10.5555/invented.2"}}))
	site.Run()
	pages := []string{"/", "/search", "/search?q=otter", "/search?q=any:zygote", "/search?q=zygotes", "/most-cited",
		"/authors?name=Ida+M%C3%B6rk", "/export?list=citing&format=csv",
		fmt.Sprint("/works/", site.WorkOf(0, "10.5555/invented.2")), fmt.Sprint("/works/", site.WorkOf(0, "10.5555/invented.9"))}
	before := map[string]string{}
	for _, path := range pages {
		page := other.Get(path)
		if before[path] = page.Body; page.Find("#failure").Length() > 0 {
			t.Fatalf("%s answers %d", path, page.Status)
		}
	}

	owner := site.As(site.User("owner@example.org"))
	says(t, importText(site, owner, upload.Seeds, `{"title": "Zygote manuscript on the sea otter", "authors": ["Ida Mörk"], "date": "2031", "abstract": "Otter zygotes.", "references": [{"doi": "10.5555/invented.2"}]}
{"title": "A wrong zygote title", "doi": "10.5555/invented.9", "arxiv": "3101.00001"}`).Prose(), "2 added")
	site.Mail.None()
	for _, path := range pages {
		if after := other.Get(path).Body; after != before[path] {
			t.Errorf("%s changed to:\n%s", path, after)
		}
	}
	says(t, owner.Get("/search?q=zygote").Prose(), "Zygote manuscript", "Only you see this")
	says(t, strings.Join(site.Internet.Requests(), " "), "!ygote")
}

func TestAnUploadOverTheLimitIsRefusedUnread(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	user := site.User("reader@example.org")
	token, err := account.StartSession(t.Context(), site.Pool, user.ID)
	site.Must(err)
	request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/import", iotest.ErrReader(io.ErrUnexpectedEOF))
	request.ContentLength = upload.MaxBytes + 1
	request.AddCookie(&http.Cookie{Name: web.SessionCookie, Value: token})
	response := httptest.NewRecorder()
	site.Handler.ServeHTTP(response, request)
	if response.Code != http.StatusRequestEntityTooLarge {
		t.Errorf("it answers %d", response.Code)
	}
	says(t, response.Body.String(), "200 MB")
}

func TestListsAreExportedAndTitlesStayText(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	user := site.User("reader@example.org")
	id := site.Profile(user, profile.Document{Name: "Coast", Keywords: []string{"eel"}, Citations: []string{"10.5555/mine"}})
	const odd = "=SUM(1) <script> eels {unbalanced"
	site.News(paper.Record{Title: odd, DOI: "10.5555/odd"}, paper.Record{Title: "A citer of 2030", Date: "2030",
		DOI: "10.5555/citer", References: []paper.Reference{{DOI: "10.5555/mine"}}})
	site.Run()
	site.Exec(`UPDATE reasons SET created_at = '2031-01-31 23:30Z' WHERE kind = 'keywords'`)
	visitor := site.As(user)
	visitor.Post(fmt.Sprintf("/works/%d/mark", site.WorkOf(0, "10.5555/odd")), "mark", "saved")

	for list, want := range map[string]string{
		"saved": odd, "search&q=eel": odd, fmt.Sprint("alerts&from=2031-01-01&until=2031-01-31&profile=", id): odd,
		"citing&from=2030-01-01&until=2030-12-31": "A citer of 2030",
	} {
		for _, name := range []string{"bibtex", "ris", "csl", "csv"} {
			if got := titlesIn(t, visitor.Get("/export?list="+list+"&format="+name).Body); got != want {
				t.Errorf("%s as %s holds %q", list, name, got)
			}
		}
	}
	says(t, visitor.Get("/export?list=saved&format=csv").Body, "'=SUM")
	says(t, visitor.Get("/export?list=alerts&format=ris&from=31/1/2031").Prose(), "“31/1/2031” is not a date")
	says(t, visitor.Get(fmt.Sprint("/works/", site.WorkOf(0, "10.5555/citer"))).Body, `name="citation_doi" content="10.5555/citer"`)
}

func TestAProfilesFeedWorksUntilItIsRevoked(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	user := site.User("reader@example.org")
	path := fmt.Sprint("/profiles/", site.Profile(user, profile.Document{Name: "Coast", Keywords: []string{"eel"}}), "/feed")
	site.News(paper.Record{Title: "Eels & <script>", DOI: "10.5555/odd"})
	site.Run()
	visitor := site.As(user)
	address, _ := visitor.Post(path, "on", "yes").Find("#feed input[readonly]").Attr("value")

	var feed struct {
		Entries []struct {
			Title   string `xml:"title"`
			Summary string `xml:"summary"`
		} `xml:"entry"`
	}
	site.Must(xml.Unmarshal([]byte(site.Stranger().Get(address).Body), &feed))
	says(t, fmt.Sprint(feed), "Eels & <script>", "Has “Eels” in the title")
	visitor.Post(path)
	if status := site.Stranger().Get(address).Status; status != http.StatusNotFound {
		t.Errorf("the revoked feed answers %d", status)
	}
}

func TestAUserTakesTheirDataAndLeaves(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.Background()
	stays := site.Reader("stays@example.org", profile.Document{Name: "Neighbour", Keywords: []string{"eel"}})
	user := site.Reader("leaves@example.org", profile.Document{Name: "Coast", Keywords: []string{"eel"},
		Citations: []string{"10.5555/unknown"}, URLs: []string{site.Internet.List("/lab")}})
	visitor := site.Stranger()
	visitor.Post(site.Link(account.Reset, user), "password", password)
	importText(site, visitor, upload.Seeds, `{"title": "Zygote manuscript on eels", "references": [{"title": "Notes that only I cite"}]}`)
	site.Internet.List("/lab", site.Internet.Landing("/p", paper.Record{Title: "A private page on eels", Authors: []string{"Bo Tarn"}}), "Draft")
	site.News(paper.Record{Title: "Eels at dusk"})
	site.Run()

	says(t, allData(site, visitor), "Zygote manuscript", "Eels at dusk", "leaves@example.org", "/lab", "!argon2", "!stays@", "!Neighbour")

	says(t, visitor.Post("/settings/delete", "current", password).Prose(), "Your account is deleted")
	tables, err := userdata.Tables(t.Context(), site.Pool)
	site.Must(err)
	var left bytes.Buffer
	for _, table := range tables {
		site.Must(table.Write(t.Context(), site.Pool, user.ID, &left))
	}
	if size, err := library.Size(t.Context(), site.Pool); left.Len() > 0 || size != 31 || err != nil || len(site.Alerts(stays)) != 1 {
		t.Errorf("the library has %d papers (%v), and this is left of the user: %s", size, err, left.String())
	}
}

func TestAWorksPageAndAnAdminsMergeAndSplit(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.Background()
	site.History(paper.Record{Title: "A remark on kites", DOI: "10.5555/kites", Date: "2027", Authors: []string{"Bo Tarn"},
		References: []paper.Reference{{DOI: "10.5555/invented.2", Contexts: []string{"Kites were first flown over kelp in [1]."}},
			{Title: "Rope and its uses at sea", Authors: []string{"Ansa Reed"}, Year: 1901}}})
	admin := site.As(site.Admin("admin@example.org"))
	path := fmt.Sprint("/works/", site.WorkOf(0, "10.5555/invented.2"))
	says(t, admin.Get(path).Prose(), "Cited by 6 papers", "Kites were first flown over kelp", "3 self-citations", "alike in wording", "1 reference")
	says(t, admin.Get(path+"?related=references").Prose(), "Shares 1 reference")
	says(t, admin.Get(path+"?related=co-citation").Prose(), "Cited together in 2 papers")
	says(t, admin.Get("/most-cited?year=2027").Prose(), "Rope and its uses at sea", "!Urchin barrens")

	kites := fmt.Sprint("/works/", site.WorkOf(0, "10.5555/kites"))
	merged := admin.Post("/admin"+path+"/merge", "other", site.BaseURL+kites)
	says(t, merged.Prose(), "2 versions")
	if admin.Get(kites).Path != merged.Path {
		t.Error("the old address does not lead to the merged work")
	}
	record, _ := merged.Find("input[name=record]").Last().Attr("value")
	says(t, admin.Post("/admin"+merged.Path+"/split", "record", record).Prose(), "A remark on kites", "a work of its own", "!2 versions")
}

// allData returns the files of a user's download, one after another.
func allData(site *webtest.Site, visitor webtest.Visitor) string {
	download := visitor.Get("/settings/data").Body
	archive, err := zip.NewReader(strings.NewReader(download), int64(len(download)))
	site.Must(err)
	var all bytes.Buffer
	for _, file := range archive.File {
		content, err := file.Open()
		site.Must(err)
		_, err = all.ReadFrom(content)
		site.Must(err)
	}
	return all.String()
}
