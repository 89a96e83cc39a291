package main

import (
	"testing"

	"citewatch/jobs/jobstest"
	"citewatch/testdata/slowtest"
)

func TestDoctorFailsOnlyIfSomethingDoes(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	mail := jobstest.NewMailServer(t)
	i := install(t)
	says(t, i.run("doctor"), "needs a look  Sources", "needs a look  Text model: Not installed", "needs a look  Mail server: None is set")

	i.env = append(i.env, "CITEWATCH_SMTP_URL="+mail.URL, "CITEWATCH_MAIL_FROM=alerts@citewatch.test")
	i.run("user", "add", "ida@example.org")
	i.run("profile", "import", "--user", "ida@example.org", i.file("mine.json", `{"name": "Mine", "citations": ["10.5555/roots"]}`))
	doctor := i.start("doctor")
	if doctor.wait() == nil {
		t.Error("it succeeded although OpenAlex cannot be reached")
	}
	says(t, doctor.stdout.String(), "fails         Citations and authors in OpenAlex", "CITEWATCH_OFFLINE", "works         Mail server", "set CITEWATCH_BASE_URL")
	mail.None()
}
