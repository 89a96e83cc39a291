package web_test

import (
	"net/http"
	"testing"

	"github.com/oauth2-proxy/mockoidc"

	"citewatch/domain/account"
	"citewatch/jobs/openid/openidtest"
	"citewatch/testdata/slowtest"
	"citewatch/web/webtest"
)

// setOut presses a button that leads to the provider, and waits there.
func setOut(b *webtest.Browser, label string) {
	b.Tap(label, "")
	b.SeeLoaded("Who goes there?")
}

// comeBack answers the provider as a person, and waits for the site's page.
func (s signOnSite) comeBack(b *webtest.Browser, person openidtest.Person, phrase string) {
	s.t.Helper()
	s.provider.Expect(person)
	b.Tap("Answer", "")
	b.SeeLoaded(phrase)
}

func TestSignOnInABrowser(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	const signIn = "Sign in with Vale University"
	site := newSignOnSite(t, account.SignOn{Domains: []string{"example.org"}})
	site.Admin("admin@example.org")
	site.Must(account.Settings{SignOnSignup: true}.Save(t.Context(), site.Pool))
	b := site.Browser()
	b.SetTimeZone("Pacific/Auckland")
	b.Visit("/")
	for _, wrong := range wrongAnswers() {
		setOut(b, signIn)
		if site.comeBack(b, wrong.person, wrong.page); site.Count("sessions") > 0 {
			t.Fatalf("the answer that should give %q signed someone in", wrong.page+wrong.logged)
		}
		says(t, site.logged(), wrong.logged)
	}
	b.Audit("sign-on-refused")

	tab := b.Tab()
	tab.Visit("/digests")
	setOut(b, signIn)
	setOut(tab, signIn)
	site.comeBack(b, idaAtVale, "Settings")
	if b.Count(`form[action="/start/subject"]`) == 0 {
		t.Errorf("a new account does not get the guided start:\n%s", b.Text())
	}
	site.comeBack(tab, idaAtVale, "daily at 07:00 (Pacific/Auckland)")

	// Going back to the provider and answering again replays the request.
	tab.Back()
	tab.Tap("Answer", "")
	tab.SeeLoaded("has been used")

	b.Visit("/settings")
	b.Audit("sign-on-settings")
	b.Tap("Delete my account", "")
	setOut(b, "Sign in again to delete it")
	site.comeBack(b, idaAtVale, "Yes, delete my account")
	b.Audit("sign-on-settings-proved")
	b.Press("Yes, delete my account")
	b.See("Your account is deleted")
}

func TestTheOtherPagesOfSignOnInABrowser(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	for name, only := range map[string]bool{"mixed": false, "only": true} {
		site := newSignOnSite(t, account.SignOn{Only: only, Domains: []string{"example.org", "*.example.org"}})
		b := site.Browser()
		b.Visit(site.Link(account.SetUp, account.User{}))
		b.Audit("sign-on-set-up-" + name)
		admin := site.Admin("ida@example.org")
		site.Must(account.SetPassword(t.Context(), site.Pool, admin.ID, password))
		b.Visit("/sign-in")
		b.Audit("sign-on-sign-in-" + name)
		setOut(b, "Sign in with Vale University")
		b.Back() // must not land on the page that leads to the provider again
		b.SeeLoaded("once each, with the reason")
		b.Visit(site.Link(account.Invite, account.User{Email: "bo@example.org"}))
		b.Audit("sign-on-invitation-" + name)
		setOut(b, "Continue with Vale University")
		site.comeBack(b, openidtest.Verified("vale-2", "bo@cs.example.org"), "Settings")

		b.SignIn(admin)
		b.Visit("/settings")
		b.Audit("sign-on-connect-" + name)
		if !only {
			site.Exec(`UPDATE sessions SET proved_at = now()`)
			b.Visit("/settings")
		}
		setOut(b, "Connect")
		site.comeBack(b, idaAtVale, "is now connected")
		site.Exec(`UPDATE sessions SET proved_at = NULL`)
		b.Visit("/settings")
		b.Audit("sign-on-connected-" + name)
		b.Visit("/admin/users")
		b.Audit("sign-on-users-" + name)

		// An answer without content keeps the browser on the page in between.
		site.provider.Override(mockoidc.AuthorizationEndpoint, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
		b.Visit("/settings")
		b.Press("Sign out")
		b.Tap("Sign in with Vale University", "")
		b.SeeLoaded("You are being taken to Vale University")
		b.Audit("sign-on-leaving")
	}
}
