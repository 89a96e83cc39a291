package web_test

import (
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"citewatch/domain/account"
	"citewatch/jobs/openid"
	"citewatch/jobs/openid/openidtest"
	"citewatch/views/route"
	"citewatch/web"
	"citewatch/web/webtest"
)

// A signOnSite is a site with a provider. When the test ends, no secret may be in its log.
type signOnSite struct {
	*webtest.Site
	provider *openidtest.Provider
	t        *testing.T
	logFile  string
}

func newSignOnSite(t *testing.T, rules account.SignOn) signOnSite {
	t.Helper()
	s := signOnSite{provider: openidtest.New(t), t: t, logFile: filepath.Join(t.TempDir(), "log")}
	log, err := os.Create(s.logFile)
	if err != nil {
		t.Fatal(err)
	}
	s.Site = webtest.New(t, func(config *web.Config) {
		client, err := openid.New(s.provider.Config(config.BaseURL.String() + route.SignOnCallback))
		if err != nil {
			t.Fatal(err)
		}
		rules.Issuer, rules.Name = s.provider.Issuer, "Vale University"
		config.SignOn, config.Log = web.SignOn{SignOn: rules, Provider: client}, slog.New(slog.NewTextHandler(log, nil))
	})
	t.Cleanup(func() {
		s.hasNoSecret(s.logged())
		s.Must(log.Close())
	})
	return s
}

func (s signOnSite) logged() string {
	log, err := os.ReadFile(s.logFile)
	s.Must(err)
	return string(log)
}

func (s signOnSite) hasNoSecret(text string) {
	s.t.Helper()
	for _, secret := range s.provider.Secrets() {
		says(s.t, text, "!"+secret)
	}
}

// answer has a person sign in at the provider to which a page leads, and returns the address that they come back to.
func (s signOnSite) answer(leaving webtest.Page, person openidtest.Person) string {
	s.t.Helper()
	address, _ := leaving.Find("main a.button").Attr("href")
	if !strings.HasPrefix(address, s.provider.Issuer) {
		s.t.Fatalf("%s does not lead to the provider: %s", leaving.Path, leaving.Prose())
	}
	return s.provider.Answer(address, person).String()
}

// trip sends a form that leads to the provider, and returns the page on which the person ends.
func (s signOnSite) trip(v webtest.Visitor, person openidtest.Person, form string, fields ...string) webtest.Page {
	s.t.Helper()
	leaving := v.Post(form, fields...)
	end := v.Get(s.answer(leaving, person))
	s.hasNoSecret(leaving.Body + end.Body)
	return end
}

var idaAtVale = openidtest.Verified("vale-1", "ida@example.org")

// A wrongAnswer has what the person is told and what the operator is. A short run tries only the first few in a browser.
type wrongAnswer struct {
	person       openidtest.Person
	page, logged string
}

func wrongAnswers() []wrongAnswer {
	const invalid = "did not get a valid answer from Vale University"
	altered := func(name, value string) openidtest.Person {
		person := idaAtVale
		person.Request = url.Values{name: {value}}
		return person
	}
	forged, refusing := idaAtVale, idaAtVale
	forged.Forged, refusing.Refuses = true, true
	return []wrongAnswer{
		{altered("state", "another-state"), "was started in another browser", ""},
		{altered("nonce", "another-nonce"), invalid, "its nonce is that of another request"},
		{idaAtVale.With("aud", "another-client"), invalid, "expected audience"},
		{idaAtVale.With("email_verified", false), "needs a verified email address", ""},

		{idaAtVale.With("iss", "https://login.example.com"), invalid, "issued by a different provider"},
		{forged, invalid, "failed to verify signature"},
		{idaAtVale.With("exp", time.Now().Add(-time.Minute).Unix()), invalid, "token is expired"},
		{altered("code_challenge", "of-another-verifier"), invalid, "invalid_grant"},
		{idaAtVale.With("azp", "another-client"), invalid, "issued to another client"},
		{idaAtVale.With("sub", ""), invalid, "no usable subject"},
		{idaAtVale.With("email", "ida@example.com"), "addresses at example.com cannot sign in here", ""},
		{refusing, "cancelled or refused at Vale University", ""},
	}
}

func TestAWrongAnswerFromTheProviderSignsNobodyIn(t *testing.T) {
	t.Parallel()
	site := newSignOnSite(t, account.SignOn{Domains: []string{"example.org"}})
	site.User("ida@example.org")
	site.Must(account.Settings{OpenSignup: true}.Save(t.Context(), site.Pool))
	for _, wrong := range wrongAnswers() {
		before := site.logged()
		page := site.trip(site.Stranger(), wrong.person, route.SignOn)
		says(t, page.Find("[role=alert]").Text(), wrong.page)
		says(t, strings.TrimPrefix(site.logged(), before), wrong.logged)
		if page.Path != "/sign-in" || site.Count("sessions")+site.Count("sign_on_accounts") > 0 || site.Count("users") != 1 {
			t.Fatalf("the answer that should give %q ended at %s, or left something", wrong.page+wrong.logged, page.Path)
		}
	}
}

func TestACallbackWorksOnceSoonAndOnlyInTheBrowserThatSetOut(t *testing.T) {
	t.Parallel()
	const refusal = "has been used, has expired, or was started in another browser"
	site := newSignOnSite(t, account.SignOn{})
	site.User("ida@example.org")
	visitor, other := site.Stranger(), site.Stranger()
	leaving := visitor.Post(route.SignOn)
	says(t, leaving.Header.Get("Set-Cookie"), "HttpOnly", "SameSite=Lax")
	callback := site.answer(leaving, idaAtVale)
	othersCallback, err := url.Parse(site.answer(other.Post(route.SignOn), idaAtVale))
	site.Must(err)
	says(t, other.Get(callback).Prose(), refusal)
	says(t, visitor.Get(strings.Replace(callback, "&state=", "&state=%00%ff;", 1)).Prose(), refusal)
	says(t, visitor.Get(callback+"x").Prose(), refusal)
	if page := visitor.Get(callback); page.Path != route.StartStep("subject") {
		t.Fatalf("it ended at %s: %s", page.Path, page.Prose())
	}

	// The callback is of no use again even with its cookie, nor is its code in another request.
	withCookie := http.Header{"Cookie": {strings.Split(leaving.Header.Get("Set-Cookie"), ";")[0]}}
	says(t, site.Stranger().Do(http.MethodGet, callback, withCookie, nil).Prose(), refusal)
	replayed := visitor.Get(callback)
	says(t, replayed.Prose(), refusal)
	site.hasNoSecret(replayed.Body)
	says(t, other.Get(route.With(callback, "state", othersCallback.Query().Get("state"))).Prose(), "did not get a valid answer")

	late := site.answer(other.Post(route.SignOn), idaAtVale)
	site.Exec(`UPDATE sign_on_requests SET started_at = now() - interval '31 minutes'`)
	if says(t, other.Get(late).Prose(), refusal); site.Count("sessions") != 1 {
		t.Errorf("there are %d sessions", site.Count("sessions"))
	}
}

func TestSignOnEndsOnTheWantedPageOfThisSite(t *testing.T) {
	t.Parallel()
	const wanted = "/search?q=eel+%26+otter"
	site := newSignOnSite(t, account.SignOn{})
	site.User("ida@example.org")
	visitor, refusing := site.Stranger(), openidtest.Person{Refuses: true}
	next, _ := visitor.Get(wanted).Find("input[name=next]").Attr("value")
	next, _ = site.trip(visitor, refusing, route.SignOn, "next", next).Find("input[name=next]").Attr("value")
	if page := site.trip(visitor, idaAtVale, route.SignOn, "next", next); page.Path != wanted {
		t.Errorf("it ended at %s", page.Path)
	}
	// The provider stands in for another site.
	elsewhere := strings.TrimPrefix(site.provider.Issuer, "http://")
	for _, next := range []string{"http://" + elsewhere, "//" + elsewhere, `/\` + elsewhere, " //" + elsewhere, "/" + strings.Repeat("a", 9000)} {
		if page := site.trip(site.Stranger(), idaAtVale, route.SignOn, "next", next); page.Path != "/" {
			t.Errorf("%.40s led to %.40s", next, page.Path)
		}
	}
}

func TestAUserConnectsAndDisconnectsTheirAccount(t *testing.T) {
	t.Parallel()
	site := newSignOnSite(t, account.SignOn{})
	withPassword := func(email string) webtest.Visitor {
		v := site.Stranger()
		v.Post(site.Link(account.Reset, site.User(email)), "password", password)
		return v
	}
	ida, bo := withPassword("ida@example.com"), withPassword("bo@example.com")
	says(t, ida.Post(route.SignOnConnect, "current", "a wrong guess").Prose(), "do not go together")

	// Whoever has the browser by the time that it comes back is not connected in her place.
	shared := site.Stranger()
	shared.Post("/sign-in", "email", "ida@example.com", "password", password)
	callback := site.answer(shared.Post(route.SignOnConnect, "current", password), idaAtVale)
	shared.Post("/sign-in", "email", "bo@example.com", "password", password)
	says(t, shared.Get(callback).Prose(), "started in another browser")

	second := site.answer(ida.Post(route.SignOnConnect, "current", password), openidtest.Verified("vale-2", "other@example.org"))
	says(t, site.trip(ida, idaAtVale, route.SignOnConnect, "current", password).Prose(), "ida@example.com is now connected", "Vale University, as ida@example.org")
	says(t, ida.Get(second).Prose(), "already connected to another account")
	says(t, site.trip(bo, idaAtVale, route.SignOnConnect, "current", password).Prose(), "already signs in to another account")
	says(t, site.trip(site.Stranger(), idaAtVale, route.SignOn, "next", "/settings").Body, `value="ida@example.com"`)

	says(t, ida.Post(route.SignOnDisconnect).Prose(), "do not go together")
	says(t, ida.Post(route.SignOnDisconnect, "current", password).Prose(), "no longer connected")
	says(t, site.trip(site.Stranger(), idaAtVale, route.SignOn).Prose(), "ida@example.org has no account here")
}

func TestAFreshSignOnStandsInForThePassword(t *testing.T) {
	t.Parallel()
	site := newSignOnSite(t, account.SignOn{})
	site.User("ida@example.org")
	site.User("bo@example.org")
	ida, elsewhere := site.Stranger(), site.Stranger()
	site.trip(elsewhere, idaAtVale, route.SignOn)
	says(t, site.trip(ida, idaAtVale, route.SignOn, "next", "/settings").Prose(), "Sign in again to change the address", "!Current password")
	refusedAll := func(v webtest.Visitor) {
		t.Helper()
		for _, form := range []string{"/settings/email", "/settings/password", "/settings/delete", route.SignOnDisconnect} {
			says(t, v.Post(form, "email", "new@example.org", "password", password).Prose(), "Nothing was changed. Sign in with Vale University again")
		}
	}
	says(t, site.trip(ida, openidtest.Verified("vale-2", "bo@example.org"), route.SignOnProve).Prose(), "is not the one that signs in here")
	says(t, site.trip(ida, idaAtVale.With("auth_time", time.Now().Add(-time.Hour).Unix()), route.SignOnProve).Prose(), "were not asked to sign in again")
	if refusedAll(ida); site.Count("sign_on_accounts") != 1 {
		t.Error("a refused proof connected another account")
	}

	says(t, site.trip(ida, idaAtVale.With("auth_time", time.Now().Unix()), route.SignOnProve, "next", "/settings").Prose(), "next 10 minutes", "Set the password")
	refusedAll(elsewhere)
	says(t, ida.Post("/settings/email", "email", "new@example.org").Prose(), "A link is on its way to new@example.org")
	says(t, ida.Post(route.SignOnDisconnect).Prose(), "no way to sign in")
	site.Exec(`UPDATE sessions SET proved_at = proved_at - interval '11 minutes'`)
	refusedAll(ida)

	site.trip(ida, idaAtVale, route.SignOnProve)
	says(t, ida.Post("/settings/password", "password", password).Prose(), "Current password", "Disconnect it")
	data := allData(site.Site, ida)
	says(t, data, `"subject": "vale-1"`)
	site.hasNoSecret(data)
	site.trip(ida, idaAtVale, route.SignOnProve)
	if says(t, ida.Post("/settings/delete").Prose(), "Your account is deleted"); site.Count("sign_on_accounts") != 0 {
		t.Error("the account is still tied to the provider")
	}
}

func TestWhereSignOnIsTheOnlyWayInOnlyAnOperatorsLinkGetsPastIt(t *testing.T) {
	t.Parallel()
	site := newSignOnSite(t, account.SignOn{Only: true})
	user := site.User("ida@example.org")
	site.Must(account.SetPassword(t.Context(), site.Pool, user.ID, password))
	site.Must(account.Settings{OpenSignup: true}.Save(t.Context(), site.Pool))
	site.provider.SetDown(true)

	visitor := site.Stranger()
	says(t, visitor.Get("/sign-in").Prose(), "Sign in with Vale University", "!assword", "!Create an account")
	says(t, visitor.Post("/sign-in", "email", user.Email, "password", password).Prose(), "takes no passwords")
	says(t, visitor.Post(site.Link(account.Invite, account.User{Email: "bo@example.org"}), "password", password).Prose(), "takes no passwords")
	for _, form := range []string{"/forgot", "/sign-up"} {
		if page := visitor.Post(form, "email", user.Email); page.Status != http.StatusNotFound {
			t.Errorf("%s answers %d", form, page.Status)
		}
	}
	says(t, visitor.Post(route.SignOn).Prose(), "cannot reach Vale University")
	if says(t, site.logged(), "HTTP 503"); signedIn(visitor) {
		t.Fatal("a password signed someone in")
	}

	link := site.Link(account.Reset, user)
	says(t, visitor.Get(link).Prose(), "Sign in", "!assword")
	visitor.Post(link)
	says(t, visitor.Post("/settings/email", "email", "new@example.org").Prose(), "A link is on its way", "!assword")
	says(t, visitor.Post("/settings/password", "password", "another long one").Prose(), "takes no passwords")

	// An old password still serves to connect an account, and after that for nothing.
	site.provider.SetDown(false)
	site.Exec(`UPDATE sessions SET proved_at = NULL`)
	says(t, site.trip(visitor, openidtest.Person{Subject: "vale-1"}, route.SignOnConnect, "current", password).Prose(),
		"is now connected", "!assword", "!Disconnect")
	says(t, visitor.Post("/settings/delete", "current", password).Prose(), "Nothing was changed")
}

func TestTheFirstAdminSetsUpASiteWithoutPasswordsAndInvites(t *testing.T) {
	t.Parallel()
	site := newSignOnSite(t, account.SignOn{Only: true})
	site.Work()
	if site.trip(site.Stranger(), idaAtVale, route.SignOn); site.Count("users") != 0 {
		t.Fatal("signing on made an account before the set-up")
	}
	admin, setUp := site.Stranger(), site.Link(account.SetUp, account.User{})
	says(t, admin.Get(setUp).Prose(), "Set up citewatch", "!assword")
	admin.Post(setUp, "email", "ida@example.org")
	site.Mail.Next()
	says(t, site.trip(site.Stranger(), idaAtVale, route.SignOn).Prose(), "has never confirmed it")
	says(t, site.trip(admin, idaAtVale, route.SignOnConnect).Prose(), "is now connected", "!No digest is sent")
	says(t, site.trip(site.Stranger(), idaAtVale, route.SignOn, "next", "/admin/users").Prose(), "Disconnect", "!Password link", "!may sign up")

	admin.Post("/admin/users/invite", "email", "bo.tarn@example.org")
	invitation := site.Mail.Next()
	says(t, invitation.Text, "Vale University", "!password")
	bo, boAtVale := site.Stranger(), openidtest.Verified("vale-2", "bt7@example.org")
	token, _ := bo.Get(invitation.Links()[0]).Find("input[name=invitation]").Attr("value")
	if page := site.trip(bo, boAtVale, route.SignOn, "invitation", token); page.Path != route.StartStep("subject") {
		t.Fatalf("the invitation ended at %s: %s", page.Path, page.Prose())
	}
	says(t, bo.Get("/settings").Prose(), "Your digests go to bo.tarn@example.org", "as bt7@example.org")

	disconnect, _ := admin.Get("/admin/users?q=tarn").Find("form[action$=disconnect]").Attr("action")
	says(t, admin.Post(strings.Replace(disconnect, "disconnect", "reset", 1)).Prose(), "takes no passwords")
	says(t, admin.Post(disconnect).Prose(), "as bo.tarn@example.org gets this account")
	says(t, admin.Post(disconnect).Prose(), "is not connected")
	says(t, site.trip(site.Stranger(), boAtVale, route.SignOn).Prose(), "has no account here")
	admin.Post("/admin/settings", "sign_on_signup", "on")
	says(t, site.trip(site.Stranger(), boAtVale, route.SignOn, "next", "/settings").Prose(), "Your digests go to bt7@example.org")
}

func TestWithoutItsSettingsSignOnIsNowhere(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	admin, stranger := site.As(site.Admin("admin@example.org")), site.Stranger()
	for _, page := range []webtest.Page{stranger.Get("/sign-in"), stranger.Get(site.Link(account.Invite, account.User{Email: "bo@example.org"})),
		admin.Get("/settings"), admin.Get("/admin/users")} {
		says(t, page.Body, "assword", "!sign-on", "!sign_on", "!Sign in again", "!Or ")
	}
	for _, page := range []webtest.Page{stranger.Post(route.SignOn), stranger.Get(route.SignOnCallback), admin.Post(route.SignOnConnect),
		admin.Post(route.SignOnProve), admin.Post(route.SignOnDisconnect)} {
		if page.Status != http.StatusNotFound {
			t.Errorf("%s answers %d", page.Path, page.Status)
		}
	}
}
