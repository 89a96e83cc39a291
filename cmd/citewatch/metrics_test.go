package main

import (
	"net/http"
	"strings"
	"testing"

	"citewatch/domain/match"
	"citewatch/domain/postgres"
	"citewatch/domain/postgres/pgtest"
	"citewatch/domain/task"
	"citewatch/jobs/jobstest"
)

func TestMetricsKeepTheirNamesAndTimeRequestsByRoute(t *testing.T) {
	t.Parallel()
	serve := install(t, "DATABASE_URL="+pgtest.URL(t), "CITEWATCH_METRICS_LISTEN=127.0.0.1:0").start("serve")
	address, link := serve.printed(`http://\S+/metrics`), serve.printed(`http://\S+/link/\w+`)
	site, token, _ := strings.Cut(link, "/link/")
	for _, count := range []string{"1", "2"} {
		get(t, link)
		get(t, site+"/mistyped")
		request := must(http.NewRequestWithContext(t.Context(), "BREW", site+"/healthz", nil))(t)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		var metrics string
		jobstest.Eventually(t, "the requests are counted", func() bool {
			_, metrics = get(t, address)
			return strings.Contains(metrics, `_count{method="other",route="/healthz",status="405"} `+count)
		})
		says(t, metrics, `citewatch_http_request_duration_seconds_count{method="GET",route="/link/:token",status="200"} `+count,
			`status="404"} `+count, "go_goroutines", "!"+token, "!mistyped", "!BREW")
		for _, name := range strings.Fields(`papers users users_bouncing sources_failing polls_failing news_unmatched lookups_due
			full_texts_due outbox_messages outbox_oldest_seconds jobs_waiting jobs_failing database_bytes`) {
			says(t, metrics, "# TYPE citewatch_"+name+" gauge")
		}
	}
}

func TestAWorkerTimesItsJobsOnAnAddressOfItsOwn(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	i := install(t, "DATABASE_URL="+w.Pool.Config().ConnString(), "CITEWATCH_METRICS_LISTEN=serve's alone", "CITEWATCH_WORKER_METRICS_LISTEN=127.0.0.1:0")
	address := i.start("worker").printed(`http://\S+/metrics`)
	counted := func(outcome string) {
		t.Helper()
		w.Must(match.EnqueueBehind(t.Context(), w.Pool))
		jobstest.Eventually(t, "a job has "+outcome, func() bool {
			_, metrics := get(t, address)
			return strings.Contains(metrics, `citewatch_job_duration_seconds_count{kind="`+task.MatchShare{}.Kind()+`",outcome="`+outcome+`"}`)
		})
	}
	i.run("import", i.file("papers.jsonl", `{"title": "Eels at dusk"}`))
	counted("succeeded")
	w.Must(postgres.Exec(t.Context(), w.Pool, `ALTER TABLE shares ADD CONSTRAINT stuck CHECK (false) NOT VALID`))
	i.run("import", i.file("papers.jsonl", `{"title": "Crabs at dawn"}`))
	counted("failed")
}
