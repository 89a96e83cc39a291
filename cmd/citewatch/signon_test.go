package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"strings"
	"testing"

	"citewatch/jobs/openid/openidtest"
	"citewatch/testdata/slowtest"
	"citewatch/views/route"
)

func TestSignOnSettingsAreWholeOrRefused(t *testing.T) {
	t.Parallel()
	const issuer = "https://login.example.org"
	for want, given := range map[string]settings{
		"needs all of":           {OIDCOnly: true},
		"_CLIENT_SECRET":         {OIDCIssuer: issuer, OIDCClientID: "id"},
		"CITEWATCH_OIDC_DOMAINS": {OIDCIssuer: issuer, OIDCClientID: "id", OIDCClientSecret: "hush", OIDCDomains: []string{"example.org ida@example.org"}},
		"<nil>":                  {},
	} {
		_, err := given.signOnRules()
		says(t, fmt.Sprint(err), want, "!hush")
	}
}

func TestTheServerAndAnOperatorsLinkWorkWhileTheProviderIsDown(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	provider := openidtest.New(t)
	provider.SetDown(true)
	i := install(t, "CITEWATCH_OIDC_ISSUER="+provider.Issuer, "CITEWATCH_OIDC_CLIENT_ID="+provider.ClientID, "CITEWATCH_OIDC_CLIENT_SECRET="+provider.ClientSecret,
		"CITEWATCH_OIDC_ONLY=true", "CITEWATCH_OIDC_DOMAINS=example.com,example.org")
	server := i.start("serve")
	site := strings.TrimPrefix(server.printed(`citewatch is at \S+`), "citewatch is at ")
	i.env = append(i.env, "CITEWATCH_BASE_URL="+site)
	i.run("user", "add", "--admin", "ida@example.org")

	jar, _ := cookiejar.New(nil) // it has no options to refuse
	visit := func(method, address string) (page string, header http.Header) {
		t.Helper()
		request, err := http.NewRequestWithContext(t.Context(), method, address, nil)
		if err != nil {
			t.Fatal(err)
		}
		reply, err := (&http.Client{Jar: jar}).Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer reply.Body.Close()
		body, _ := io.ReadAll(reply.Body) // what is missing fails a check
		return string(body), reply.Header
	}
	page, _ := visit(http.MethodPost, site+route.SignOn)
	says(t, page, "cannot reach your institution", "!password")
	page, _ = visit(http.MethodPost, strings.TrimSpace(i.run("user", "link", "ida@example.org")))
	says(t, page, `href="/admin"`)
	doctor := i.start("doctor")
	if doctor.wait() == nil {
		t.Error("the doctor is content although the provider is down")
	}
	says(t, doctor.stdout.String(), "fails         Single sign-on", "HTTP 503")

	provider.SetDown(false)
	says(t, i.run("doctor"), "works         Single sign-on", site+route.SignOnCallback)
	visit(http.MethodPost, site+"/sign-out")
	_, header := visit(http.MethodPost, site+route.SignOn)
	page, _ = visit(http.MethodGet, provider.Answer(strings.TrimPrefix(header.Get("Refresh"), "0; url="), openidtest.Verified("vale-1", "ida@example.org")).String())
	says(t, page, "is now connected", `href="/admin"`)
	server.stop()
	for _, secret := range provider.Secrets() {
		says(t, server.stdout.String()+server.stderr.String()+doctor.stdout.String(), "!"+secret)
	}
}
