package api_test

import (
	"bytes"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"

	"citewatch/domain/account"
	"citewatch/domain/account/token"
	"citewatch/domain/account/userdata"
	"citewatch/jobs/jobstest"
	"citewatch/testdata/slowtest"
	"citewatch/views/route"
	"citewatch/web/api/apitest"
	"citewatch/web/webtest"
)

const unauthorized = http.StatusUnauthorized

func TestATokenIsShownOnceAndCanBeRevoked(t *testing.T) {
	r := newReader(t)
	visitor, script := r.Site.As(r.user), r.Client
	page := visitor.Post(route.Tokens, "name", "Weekly <report>")
	script.Secret = page.Find("input[readonly]").AttrOr("value", "")
	if !strings.HasPrefix(script.Secret, "cw_") || page.Header.Get("Cache-Control") != "no-store" {
		t.Fatalf("the page has the secret %q and the header %v", script.Secret, page.Header)
	}
	jobstest.Says(t, page.Find(".rows li").First().Text(), "Weekly <report>", "Read only", "never used")
	script.Get("/me").Is(ok, "reader@example.org", `"read_only":true`)
	jobstest.Says(t, visitor.Get(route.Tokens).Find(".rows li").First().Text(), "last used")

	// Reloading the page sends its form again.
	again := visitor.Post(route.Tokens, "name", "weekly <report>", "access", "full")
	jobstest.Says(t, again.Body, "already a token called", `value="full" checked`, "!cw_")
	jobstest.Says(t, visitor.Post(route.Tokens, "name", " ").Prose(), "needs a name")

	var download bytes.Buffer
	r.Must(userdata.Table{Name: "api_tokens", Column: "user_id"}.Write(t.Context(), r.Pool, r.user.ID, &download))
	jobstest.Says(t, download.String(), "Weekly", "!token_hash", "!cw_")
	if r.Count(`api_tokens t WHERE strpos(t::text, $1) > 0 OR position($1::bytea IN token_hash) > 0`, script.Secret[3:]) > 0 {
		t.Error("the secret is stored")
	}

	revoke := page.Find(".rows form").AttrOr("action", "")
	if status := r.Site.As(r.User("other@example.org")).Post(revoke).Status; status != notFound {
		t.Errorf("another user's revoking answers %d", status)
	}
	script.Get("/me").Is(ok)
	jobstest.Says(t, visitor.Post(revoke).Body, "is revoked")
	script.Get("/me").Is(unauthorized, "revoked", "!"+script.Secret)
	r.Get("/me").Is(ok)

	for range token.MaxTokens - 1 {
		r.ReadingAs(r.user)
	}
	jobstest.Says(t, visitor.Post(route.Tokens, "name", "One more").Prose(), "can have 50 tokens")
}

func TestTokensEndWithTheAccountOrItsPassword(t *testing.T) {
	r := newReader(t)
	ctx, other := t.Context(), r.Client.As(r.User("other@example.org"))

	if status := r.Site.As(r.user).Get(route.API + "/alerts").Status; status != unauthorized {
		t.Errorf("the API answers %d to a session", status)
	}
	if page := r.Stranger().Do(http.MethodGet, route.Tokens, http.Header{"Authorization": {"Bearer " + r.Secret}}, nil); !strings.HasPrefix(page.Path, "/sign-in") {
		t.Errorf("a token opens %s", page.Path)
	}

	r.Must(account.ChangeAccess(ctx, r.Pool, r.user.ID, account.Disable))
	r.Get("/me").Is(unauthorized, "disabled")
	r.Must(account.ChangeAccess(ctx, r.Pool, r.user.ID, account.Enable))

	r.Stranger().Post(r.Link(account.Reset, r.user), "password", "the very first password")
	r.Get("/me").Is(ok)
	visitor := r.Stranger()
	visitor.Post(r.Link(account.Reset, r.user), "password", "one that replaces it")
	r.Get("/me").Is(unauthorized, "password was changed")
	jobstest.Says(t, visitor.Get(route.Tokens).Prose(), "Stopped", "Your password has changed")
	renewed := r.Client.As(r.user)
	renewed.Get("/me").Is(ok, `"token_name":"Test"`)
	jobstest.Says(t, visitor.Get(route.Tokens).Prose(), "!Stopped")

	renewed.Get("/alerts").Is(ok)
	r.Must(userdata.Delete(ctx, r.Pool, r.user))
	renewed.Get("/me").Is(unauthorized)
	other.Get("/me").Is(ok)
}

func TestTheRateLimitIsOneUsersWithAllTheirTokens(t *testing.T) {
	r := newReader(t)
	if header := r.Get("/me").Header; header.Get("RateLimit-Limit") != "600" || header.Get("RateLimit-Remaining") != "599" {
		t.Errorf("the first answer has %v", header)
	}
	const left = 6
	r.Exec(`UPDATE api_usage SET requests = $1, resets_at = now() + interval '1 minute'`, token.RequestsPerMinute-left)
	clients, responses := []apitest.Client{r.Client, r.ReadingAs(r.user)}, make([]apitest.Response, 2*left)
	var all sync.WaitGroup
	for i := range responses {
		all.Go(func() { responses[i] = clients[i%2].Get("/alerts") })
	}
	all.Wait()
	statuses := map[int]int{}
	for _, response := range responses {
		statuses[response.Status]++
	}
	if statuses[ok] != left || statuses[http.StatusTooManyRequests] != left {
		t.Errorf("with %d requests left, the statuses are %v", left, statuses)
	}
	header := r.Send(remove, fmt.Sprint("/profiles/", r.profile), "").Is(http.StatusTooManyRequests, "600 requests a minute").Header
	if seconds, _ := strconv.Atoi(header.Get("Retry-After")); seconds < 1 || seconds > 60 || header.Get("RateLimit-Remaining") != "0" {
		t.Errorf("the refusal has %v", header)
	}
	r.Client.As(r.User("other@example.org")).Get("/me").Is(ok)
	r.Exec(`UPDATE api_usage SET resets_at = now()`)
	r.Get("/profiles").Is(ok, "Birds")
}

func TestThePageOfTokensInABrowser(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	site := webtest.New(t)
	user, b := site.User("reader@example.org"), site.Browser()
	b.SignIn(user)
	b.Visit(route.Tokens)
	b.Audit("tokens-none")
	apitest.New(t, site).As(user).Get("/me")
	site.Exec(`UPDATE api_tokens SET name = 'Lab dashboard', stopped = true`)
	b.Fill("Name", "Weekly report")
	b.Press("Make the token")
	b.See("Copy your token now", "Weekly report", "Stopped")
	b.Audit("tokens-new")
	b.PressIn("Revoke", "Weekly report")
	b.See("is revoked")
	if b.Count(".rows li") != 1 || b.Count("input[readonly]") != 0 {
		t.Errorf("after revoking, the page says %s", b.Text())
	}
}
