package main

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/query"
	"citewatch/domain/search"
	"citewatch/jobs/jobstest"
	"citewatch/testdata/slowtest"
)

// release1 is described by its README.
const release1 = "../../testdata/release1"

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// withBareDatabase lends use the installation's database as it is, without upgrading it.
func (i *installation) withBareDatabase(use func(*pgx.Conn)) {
	server := must(postgres.Private{Dir: i.dir, Throwaway: true}.Start(i.t.Context()))(i.t)
	defer func() { _ = server.Leave() }()
	conn := must(pgx.Connect(i.t.Context(), server.URL("postgres")))(i.t)
	defer conn.Close(i.t.Context())
	use(conn)
}

func (i *installation) loadRelease1() {
	file := must(os.Open(filepath.Join(release1, "database.sql.gz")))(i.t)
	defer file.Close()
	dump := must(io.ReadAll(must(gzip.NewReader(file))(i.t)))(i.t)
	i.withBareDatabase(func(conn *pgx.Conn) { must(conn.Exec(i.t.Context(), string(dump)))(i.t) })
}

// rowCounts counts the rows of every table of the product's own.
func (i *installation) rowCounts() map[string]int {
	counts := map[string]int{}
	i.withBareDatabase(func(conn *pgx.Conn) {
		ctx := i.t.Context()
		for _, table := range must(postgres.Column[string](ctx, conn, `SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename !~ '^(river|goose)_'`))(i.t) {
			counts[table] = must(postgres.Value[int](ctx, conn, `SELECT count(*) FROM `+table))(i.t)
		}
	})
	return counts
}

func TestTheFirstReleasesDataOpensWhole(t *testing.T) {
	t.Parallel()
	for name, open := range map[string]func(*installation){
		"a data folder": (*installation).loadRelease1,
		"a backup":      func(i *installation) { i.run("restore", filepath.Join(release1, "backup.zip")) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			old := install(t)
			old.loadRelease1()
			before := old.rowCounts()

			mail := jobstest.NewMailServer(t)
			i := install(t, "CITEWATCH_SMTP_URL="+mail.URL, "CITEWATCH_MAIL_FROM=alerts@citewatch.test")
			open(i)
			for _, user := range []string{"ida", "per"} {
				sameAlerts(t, i.run("alerts", "--user", user+"@example.org"), string(must(os.ReadFile(filepath.Join(release1, "alerts-"+user+".jsonl")))(t)))
			}
			after := i.rowCounts()
			after["outbox"] = after["deliveries"]
			for table, rows := range before {
				// The events hold what was in changed_works, which the mail below shows.
				if after[table] < rows && table != "changed_works" {
					t.Errorf("%s had %d rows, and has %d", table, rows, after[table])
				}
			}

			i.run("run", "--no-crawl")
			checkFirstMail(t, mail.Take())
			i.run("run", "--no-crawl")
			mail.None()

			serve := i.start("serve")
			site := strings.TrimPrefix(serve.printed(`is at http://\S+`), "is at ")
			_, page := get(t, site+"/rate/d6ebbdf951dd48d4ab290a7cddf5a91f?rating=more&work=35")
			says(t, page, "Eels that were sent")
			_, page = get(t, site+"/unsubscribe/TOJJYODQSXKU6WHA6EWAZ4UNDT")
			says(t, page, "ida@example.org")
		})
	}
}

func TestAnUpgradedLibraryGetsTheNewWordsByItself(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	mail := jobstest.NewMailServer(t)
	i := install(t, "CITEWATCH_SMTP_URL="+mail.URL, "CITEWATCH_MAIL_FROM=alerts@citewatch.test")
	i.run("restore", filepath.Join(release1, "words.zip"))
	finds := func(want int, queries ...string) {
		t.Helper()
		i.withBareDatabase(func(conn *pgx.Conn) {
			for _, typed := range queries {
				if got := must(search.Count(t.Context(), conn, library.Public, search.Request{Query: must(query.Parse(typed))(t)}))(t); got != want {
					t.Errorf("%s finds %d papers, want %d", typed, got, want)
				}
			}
		})
	}
	asPrinted := []string{"tumour", `"harbour seals"`, "TNF-α", "IL6", "randomised", "non-invasive", "tumour*", "tags NEAR/1 gannet"}
	respelled := []string{"tumor", `"harbor seals"`, "TNF-alpha", "randomized", "noninvasive"}
	finds(1, asPrinted...)
	finds(0, respelled...)

	titles := []string{"Computer-aided triage", "Organic barley", "Vitamin C in owls", "Godwits in flight", "Drug and its resistance", "Tumour growth in eels"}
	var news string
	for number, title := range titles {
		news += fmt.Sprintf(`{"title": %q, "doi": "10.5555/new.%d"}`+"\n", title, number)
	}
	i.run("import", i.file("news.jsonl", news))
	i.run("run", "--no-crawl")
	says(t, mail.Next().Prose(), append(titles, "6 new papers", "!harbour seal")...)
	finds(2, "tumor", "tumour", "tumour*")
	finds(1, slices.Concat(asPrinted[1:6], respelled[1:])...)
	i.run("run", "--no-crawl")
	mail.None()
	says(t, i.run("profile", "export", "--user", "ida@example.org"), `"aids","organ","c owls"`, `"stroke NOT AIDS"`, `{"text":"TS=(godwit)","dialect":"wos"}`)
}

// sameAlerts compares two outputs of "citewatch alerts", whatever the order of their lines and keys.
func sameAlerts(t *testing.T, got, want string) {
	t.Helper()
	normal := func(output string) (alerts []string) {
		for line := range strings.Lines(output) {
			var alert map[string]any
			if err := json.Unmarshal([]byte(line), &alert); err != nil {
				t.Fatal(err)
			}
			alerts = append(alerts, string(must(json.Marshal(alert))(t)))
		}
		return slices.Sorted(slices.Values(alerts))
	}
	if !slices.Equal(normal(got), normal(want)) {
		t.Errorf("the alerts are\n%s\nand were\n%s", got, want)
	}
}

func checkFirstMail(t *testing.T, messages []jobstest.Message) {
	t.Helper()
	texts := map[string]string{}
	for _, m := range messages {
		texts[m.To] += m.Header.Get("Message-ID") + " " + m.Subject + " " + m.Prose() + "\n"
	}
	ida, per := texts["ida@example.org"], texts["per@example.org"]
	says(t, ida, "Puffins in the outbox", "Eels that were not matched yet", "A paper that cites the tides",
		"3 new papers", "“Eels that were sent” has been retracted")
	says(t, per, "<BEDZW4LTSWZ47LPZGSH6OFPZJE@citewatch.test> New paper: Puffins in the outbox", "password")
	if strings.Count(ida, "\n") != 1 || strings.Count(per, "\n") != 2 {
		t.Errorf("the mail was:\n%s%s", ida, per)
	}
}
