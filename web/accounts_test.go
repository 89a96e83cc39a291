package web_test

import (
	"bytes"
	"mime/multipart"
	"net/http"
	"strings"
	"testing"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/jobs/jobstest"
	"citewatch/web/webtest"
)

var says = jobstest.Says

func signedIn(v webtest.Visitor) bool { return v.Get("/settings").Path == "/settings" }

func TestTheSetUpLinkWorksOnceAndOnlyWhileThereIsNoAdmin(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	first, second := site.Link(account.SetUp, account.User{}), site.Link(account.SetUp, account.User{})
	visitor := site.Stranger()
	says(t, visitor.Get("/").Prose(), "one-time link", "!"+first)

	weak := visitor.Post(first, "email", "admin@example.org", "password", "short", "contact", "desk@example.org")
	says(t, weak.Body, "A password needs", `value="admin@example.org"`, `value="desk@example.org"`)
	if page := visitor.Post(first, "email", "admin@example.org", "password", password); page.Path != "/start/subject" {
		t.Fatalf("set-up ended at %s: %s", page.Path, page.Prose())
	}
	for _, link := range []string{first, second} {
		if page := site.Stranger().Post(link, "email", "thief@example.org", "password", password); page.Status != http.StatusGone {
			t.Errorf("a set-up link still answers %d", page.Status)
		}
	}
}

func TestPeopleJoinByInvitationUnlessSignUpIsOpen(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.Work()
	admin := site.As(site.Admin("admin@example.org"))
	if page := site.Stranger().Post("/sign-up", "email", "stranger@example.org"); page.Status != http.StatusNotFound {
		t.Errorf("closed sign-up answers %d", page.Status)
	}
	shown, _ := admin.Post("/admin/users/invite", "email", "guest@example.org").Find("input[readonly]").Attr("value")
	if mailed := site.Mail.Next(); mailed.To != "guest@example.org" || mailed.Links()[0] != shown {
		t.Fatalf("%s was sent %v, and the admin was shown %s", mailed.To, mailed.Links(), shown)
	}
	guest := site.Stranger()
	guest.Get(shown) // as a mail scanner would
	guest.Post(shown, "password", password, "time_zone", "Europe/Oslo")
	says(t, guest.Get("/digests").Prose(), "daily at 07:00 (Europe/Oslo)", "!No digest is sent")
	if guest.Get("/admin").Status != http.StatusForbidden {
		t.Error("an invited user is an admin")
	}
}

func TestAPasswordResetEndsEverySession(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.Work()
	user := site.User("reader@example.org")
	laptop, phone := site.As(user), site.Stranger()
	unknown := phone.Post("/forgot", "email", "nobody@example.org").Prose()
	if known := phone.Post("/forgot", "email", user.Email).Prose(); strings.Replace(known, "reader@", "nobody@", 1) != unknown {
		t.Errorf("the answers tell which address has an account:\n%s\n%s", known, unknown)
	}
	phone.Post(site.Mail.Next().Links()[0], "password", password)
	if signedIn(laptop) || !signedIn(phone) {
		t.Fatal("only the session that set the password should be left")
	}

	laptop.Post("/sign-in", "email", " Reader@Example.org ", "password", password)
	says(t, laptop.Post("/settings/password", "current", "a wrong guess", "password", "another long one").Prose(), "do not go together")
	laptop.Post("/settings/password", "current", password, "password", "another long one")
	if signedIn(phone) || !signedIn(laptop) {
		t.Error("only the session that changed the password should be left")
	}
}

func TestNeitherPasswordsNorSessionsAreStoredAsTheyAre(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	user := site.User("reader@example.org")
	site.Must(account.SetPassword(t.Context(), site.Pool, user.ID, password))
	token, err := account.StartSession(t.Context(), site.Pool, user.ID)
	site.Must(err)
	stored, err := postgres.Value[string](t.Context(), site.Pool, `SELECT password_hash || encode(token_hash, 'escape') FROM users, sessions`)
	site.Must(err)
	says(t, stored, "$argon2id$", "!"+password, "!"+token)
}

func TestSignInAttemptsAreLimited(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	user := site.User("reader@example.org")
	site.Must(account.SetPassword(t.Context(), site.Pool, user.ID, password))
	visitor := site.Stranger()
	for range 10 {
		says(t, visitor.Post("/sign-in", "email", user.Email, "password", "a wrong guess").Body, "do not go together", `value="reader@example.org"`)
	}
	if page := visitor.Post("/sign-in", "email", user.Email, "password", password); page.Status != http.StatusTooManyRequests || signedIn(visitor) {
		t.Fatalf("the eleventh attempt got %d", page.Status)
	}
	site.Exec(`UPDATE attempts SET expires_at = now()`)
	if page := visitor.Post("/sign-in?next=//example.org/", "email", user.Email, "password", password); page.Path != "/" {
		t.Errorf("signing in after the wait ended at %s", page.Path)
	}
}

func TestOnlyItsOwnerCanChangeAnAddress(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	user, owner := site.User("old@example.org"), site.Stranger()
	owner.Post(site.Link(account.Reset, user), "password", password)
	ask := func(address string) string {
		owner.Post("/settings/email", "email", address, "current", password)
		site.Run()
		mailed := site.Mail.Next()
		says(t, mailed.To+" "+mailed.Prose(), address, "sign in with your old address", "!old@")
		return mailed.Links()[0]
	}
	mistyped := ask("new@exampel.org")
	says(t, site.Stranger().Post(mistyped).Prose(), "first sign in with the old one", "!old@")
	says(t, site.As(site.User("other@example.org")).Post(mistyped).Prose(), "for another account", "!old@")
	link := ask("new@example.org")
	if page := owner.Post(mistyped); page.Status != http.StatusGone {
		t.Errorf("the link of the earlier request answers %d", page.Status)
	}
	says(t, owner.Get("/settings").Body, "old@example.org", "!new@")

	b := site.Browser()
	b.Visit(link)
	b.Fill("Email address", user.Email)
	b.Fill("Password", password)
	b.Audit("address-sign-in")
	b.Press("Sign in")
	b.See("From old@example.org to new@example.org", "You will sign in with the new address")
	b.Audit("address-change")
	b.Press("Change my address")
	b.See("You now sign in with new@example.org")
	says(t, owner.Post(link).Prose(), "new@example.org is already confirmed", "!sign-in page")
	site.Run()
	told := site.Mail.Next()
	says(t, told.To+" "+told.Prose(), "old@example.org You now sign in to citewatch with new@example.org")
	site.Mail.None()
}

func TestAnyoneWithTheLinkCanConfirmThePresentAddress(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	user := site.User("reader@example.org")
	site.Exec(`UPDATE users SET confirmed = false`)
	late, _ := site.Link(account.Confirm, user), site.Link(account.Confirm, user)
	phone := site.Stranger()
	says(t, phone.Post(late).Prose(), "Your digests now go to reader@example.org")
	if signedIn(phone) || site.Count(`users WHERE confirmed`) != 1 || site.Count(`outbox`) != 0 {
		t.Error("the link should confirm the address, and neither sign in nor tell of a change")
	}
}

func TestAnotherSitesFormIsRefused(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	visitor := site.As(site.User("reader@example.org"))
	forged := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "Sec-Fetch-Site": {"cross-site"}, "Origin": {"https://example.org"}}
	if page := visitor.Do(http.MethodPost, "/profiles", forged, strings.NewReader("name=Forged")); page.Status != http.StatusForbidden {
		t.Errorf("the form got %d", page.Status)
	}
	page := visitor.Get("/profiles")
	says(t, page.Prose(), "!Forged")
	says(t, page.Header.Get("Content-Security-Policy"), "default-src 'none'", "script-src 'self'", "!unsafe")
}

func TestOpeningADigestsLinksChangesNothingAndOneClickUnsubscribes(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	user := site.Reader("reader@example.org", profile.Document{Name: "Coast", Keywords: []string{"eel"}})
	site.News(paper.Record{Title: "Eels at dusk"})
	site.Run()
	digest := site.Mail.Next()
	scanner := site.Stranger()
	for _, link := range digest.Links() {
		scanner.Get(link)
	}
	site.News(paper.Record{Title: "Eels at dawn"})
	site.Run()
	site.Mail.Next()

	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	site.Must(form.WriteField("List-Unsubscribe", "One-Click"))
	site.Must(form.Close())
	address := strings.Trim(digest.Header.Get("List-Unsubscribe"), "<>")
	page := scanner.Do(http.MethodPost, address, http.Header{"Content-Type": {form.FormDataContentType()}, "Origin": {"https://mail.example.org"}}, &body)
	if page.Status != http.StatusOK || site.BaseURL+page.Path != address {
		t.Errorf("unsubscribing ended with %d at %s", page.Status, page.Path)
	}
	site.News(paper.Record{Title: "Eels at noon"})
	site.Run()
	site.Mail.None()
	says(t, site.As(user).Get("/").Prose(), "Eels at noon")
}

func TestOnlyALinkThatIsSpentOffersToSendAnother(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	user := site.User("ida@example.org")
	ida := site.As(user)
	site.Exec(`UPDATE users SET confirmed = false`)
	link := site.Link(account.Confirm, user)
	says(t, ida.Get(link).Prose(), "Send my digests here", "!Email me the link again")
	site.Exec(`UPDATE links SET expires_at = now()`)
	says(t, ida.Get(link).Prose(), "Email me the link again")
}
