package account_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/account"
	"citewatch/domain/invalid"
	"citewatch/domain/postgres"
	"citewatch/domain/postgres/pgtest"
)

// A campus is an installation with single sign-on, whose provider is taken at its word.
type campus struct {
	account.SignOn
	t  *testing.T
	db *pgxpool.Pool
}

func newCampus(t *testing.T, settings account.Settings) campus {
	t.Helper()
	c := campus{account.SignOn{Issuer: "https://login.example.org", Name: "Vale"}, t, pgtest.New(t)}
	c.must(settings.Save(t.Context(), c.db))
	return c
}

func (c campus) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c campus) user(email string, confirmed bool) account.User {
	c.t.Helper()
	user, err := account.Create(c.t.Context(), c.db, account.NewUser{Email: email, Confirmed: confirmed})
	c.must(err)
	return user
}

func (c campus) invite(email string) account.LinkID {
	c.t.Helper()
	path, err := account.Link{Purpose: account.Invite, Email: email}.Issue(c.t.Context(), c.db)
	c.must(err)
	return account.LinkIDOf(path)
}

func verified(subject, email string) account.SignOnIdentity {
	return account.SignOnIdentity{Subject: subject, Email: email, EmailVerified: true}
}

func (c campus) enter(who account.SignOnIdentity, invitation account.LinkID) (account.SignedOn, error) {
	return c.Finish(c.t.Context(), c.db, account.SignOnRequest{Purpose: account.SignOnToEnter, Invitation: invitation}, who, "client")
}

// admits checks which account a person gets, by its address.
func (c campus) admits(who account.SignOnIdentity, invitation account.LinkID, email string, change account.SignOnChange) account.User {
	c.t.Helper()
	outcome, err := c.enter(who, invitation)
	if err != nil || outcome.User.Email != email || outcome.Change != change || !outcome.User.Confirmed || outcome.User.Admin {
		c.t.Fatalf("%+v got %+v, %v", who, outcome, err)
	}
	return outcome.User
}

func (c campus) refuses(who account.SignOnIdentity, invitation account.LinkID, reason string) {
	c.t.Helper()
	outcome, err := c.enter(who, invitation)
	if message, _ := invalid.Message(err); !strings.Contains(message, reason) {
		c.t.Errorf("%+v got %+v, %v", who, outcome, err)
	}
}

func TestAnAccountIsJoinedOnlyWhenBothSidesHaveVerifiedItsAddress(t *testing.T) {
	t.Parallel()
	c := newCampus(t, account.Settings{OpenSignup: true})
	kim := c.user("kim@example.org", true)
	c.refuses(account.SignOnIdentity{Subject: "s1", Email: kim.Email}, nil, "verified email address")
	c.refuses(verified("s1", "\u212aim@example.org"), nil, "verified email address")
	c.refuses(verified("s1", "Someone <kim@example.org>"), nil, "verified email address")
	c.admits(verified("s2", "Kim@Example.org"), nil, kim.Email, account.AccountConnected)
	c.admits(account.SignOnIdentity{Subject: "s2"}, nil, kim.Email, account.AccountUnchanged)

	c.user("typed@example.org", false)
	c.refuses(verified("s3", "typed@example.org"), nil, "has never confirmed it")

	gone := c.user("gone@example.org", true)
	c.must(account.ChangeAccess(t.Context(), c.db, gone.ID, account.Disable))
	c.must(account.ChangeAccess(t.Context(), c.db, kim.ID, account.Disable))
	c.refuses(verified("s4", gone.Email), nil, "disabled")
	c.refuses(verified("s2", kim.Email), c.invite("kim2@example.org"), "disabled")
	if connected, err := c.Connected(t.Context(), c.db, []account.User{kim, gone}); err != nil || len(connected) != 1 || connected[0] != kim.ID {
		t.Errorf("connected are %v, %v", connected, err)
	}

	c.Issuer = "https://other.example.org"
	c.admits(verified("s2", "namesake@example.org"), nil, "namesake@example.org", account.AccountCreated)
}

func TestANewAccountFollowsTheSitesRules(t *testing.T) {
	t.Parallel()
	c := newCampus(t, account.Settings{})
	ida := verified("s1", "ida@example.org")
	c.refuses(ida, nil, "Ask an admin for an invitation")
	c.invite(ida.Email)
	c.must(postgres.Exec(t.Context(), c.db, `UPDATE links SET expires_at = now()`))
	c.refuses(ida, nil, "Ask an admin for an invitation")
	used := c.invite(ida.Email)
	c.refuses(account.SignOnIdentity{Subject: "s9", Email: ida.Email}, nil, "verified email address")
	user := c.admits(ida, nil, ida.Email, account.AccountCreated)
	c.refuses(verified("s2", "bo@example.org"), used, "That invitation has been used")

	reset, err := account.Link{Purpose: account.Reset, UserID: user.ID, Email: "other@example.org"}.Issue(t.Context(), c.db)
	c.must(err)
	c.refuses(verified("s2", "bo@example.org"), account.LinkIDOf(reset), "That invitation")

	// The link vouches for the address that it reached, and is not spent on someone who has an account.
	alias := c.invite("bo.tarn@example.org")
	c.admits(ida, alias, ida.Email, account.AccountUnchanged)
	c.admits(account.SignOnIdentity{Subject: "s2"}, alias, "bo.tarn@example.org", account.AccountCreated)

	c.must(account.Settings{SignOnSignup: true}.Save(t.Context(), c.db))
	c.admits(verified("s3", "per@example.org"), nil, "per@example.org", account.AccountCreated)
}

func TestAnAddressThatChangesOrIsGivenToSomeoneElse(t *testing.T) {
	t.Parallel()
	c := newCampus(t, account.Settings{SignOnSignup: true})
	first := c.admits(verified("s1", "ida@example.org"), nil, "ida@example.org", account.AccountCreated)
	c.refuses(verified("s2", "ida@example.org"), nil, "signs in with another account at Vale")
	c.admits(verified("s5", "ida@example.org"), c.invite("ida.vale@example.org"), "ida.vale@example.org", account.AccountCreated)

	c.admits(account.SignOnIdentity{Subject: "s1", Email: "claimed@example.org"}, nil, "ida@example.org", account.AccountUnchanged)
	if moved := c.admits(verified("s1", "mork@example.org"), nil, "mork@example.org", account.AddressChanged); moved.ID != first.ID {
		t.Error("a new address gave a new account")
	}
	c.admits(verified("s2", "ida@example.org"), nil, "ida@example.org", account.AccountCreated)

	// An address stays if the user chose it, or if the new one has an account.
	c.admits(verified("s5", "vale@example.org"), nil, "ida.vale@example.org", account.AccountUnchanged)
	c.admits(verified("s2", "mork@example.org"), nil, "ida@example.org", account.AccountUnchanged)

	// The same person under a new subject gets in once an admin has disconnected the old one.
	c.must(c.Disconnect(t.Context(), c.db, first.ID))
	c.admits(verified("s6", "mork@example.org"), nil, "mork@example.org", account.AccountConnected)
}

func TestDomainsLimitEverySignOn(t *testing.T) {
	t.Parallel()
	c := newCampus(t, account.Settings{SignOnSignup: true})
	c.admits(verified("s0", "early@example.com"), nil, "early@example.com", account.AccountCreated)
	var err error
	c.Domains, err = account.ParseDomains([]string{"@Example.org", "*.vale.example"})
	c.must(err)
	for _, email := range []string{"ida@example.org", "ida@cs.vale.example"} {
		c.admits(verified(email, email), nil, email, account.AccountCreated)
	}
	for _, email := range []string{"early@example.com", "a@cs.example.org", "a@notexample.org", "a@example.org.example.com", "a@vale.example", "a@dovale.example"} {
		c.refuses(verified("s0", email), c.invite("guest@example.org"), "cannot sign in here")
	}
	c.refuses(account.SignOnIdentity{Subject: "ida@example.org", Email: "ida@example.org"}, nil, "verified email address")
	for _, typed := range []string{"*", "*.org", "ida@example.org", "https://example.org"} {
		if _, err := account.ParseDomains([]string{typed}); err == nil {
			t.Errorf("%s is taken for a domain", typed)
		}
	}
}

func TestSignOnsAtOnceMakeOneAccountAndOneTie(t *testing.T) {
	t.Parallel()
	c := newCampus(t, account.Settings{SignOnSignup: true})
	c.user("bo@example.org", true)
	var tabs, rivals [4]error
	var running sync.WaitGroup
	for i := range tabs {
		running.Go(func() { _, tabs[i] = c.enter(verified("ida", "ida@example.org"), nil) })
		running.Go(func() { _, rivals[i] = c.enter(verified(fmt.Sprint("bo", i), "bo@example.org"), nil) })
	}
	running.Wait()
	admitted := 0
	for i := range tabs {
		c.must(tabs[i])
		if _, refused := invalid.Message(rivals[i]); !refused {
			c.must(rivals[i])
			admitted++
		}
	}
	if admitted != 1 {
		t.Errorf("%d people got one account", admitted)
	}
}

func TestRandomSignOnsNeverGiveAnyoneAnotherPersonsAccount(t *testing.T) {
	t.Parallel()
	c := newCampus(t, account.Settings{SignOnSignup: true})
	random := rand.New(rand.NewPCG(18, 38))
	const people = 25
	address := func(n int) string { return fmt.Sprintf("p%d@example.org", n) }
	joinable := map[account.UserID]string{}
	for n := range 10 {
		user := c.user(address(n), n%2 == 0)
		if joinable[user.ID] = ""; user.Confirmed {
			joinable[user.ID] = user.Email
		}
	}
	accountOf, personOf, changes := map[string]account.UserID{}, map[account.UserID]string{}, map[account.SignOnChange]int{}
	for range 200 {
		who := account.SignOnIdentity{Subject: fmt.Sprint(random.IntN(people)), Email: address(random.IntN(people)), EmailVerified: random.IntN(3) > 0}
		outcome, err := c.enter(who, nil)
		own, known := accountOf[who.Subject]
		if _, refused := invalid.Message(err); refused && !known {
			continue
		}
		c.must(err)
		id := outcome.User.ID
		email, existed := joinable[id]
		switch {
		case known && id != own:
			t.Fatalf("%+v lost their account", who)
		case !known && (personOf[id] != "" || !who.EmailVerified || existed && email != who.Email):
			t.Fatalf("%+v was given the account of %s", who, outcome.User.Email)
		}
		accountOf[who.Subject], personOf[id] = id, who.Subject
		changes[outcome.Change]++
	}
	if len(changes) != 4 {
		t.Errorf("not every change was tried: %v", changes)
	}
}

func TestUnfinishedRequestsAreLimitedAndPruned(t *testing.T) {
	t.Parallel()
	c := newCampus(t, account.Settings{})
	start := func() error {
		_, err := account.StartSignOn(t.Context(), c.db, account.SignOnRequest{Purpose: account.SignOnToEnter}, "client")
		return err
	}
	c.must(start())
	c.must(postgres.Exec(t.Context(), c.db, `WITH old AS (UPDATE sign_on_requests SET started_at = now() - interval '31 minutes') UPDATE attempts SET count = 999`))
	c.must(start())
	if message, _ := invalid.Message(start()); !strings.Contains(message, "too many attempts") {
		t.Errorf("the request over the limit got %q", message)
	}
	c.must(account.Prune(t.Context(), c.db))
	if left, err := postgres.Value[int](t.Context(), c.db, `SELECT count(*) FROM sign_on_requests`); err != nil || left != 1 {
		t.Errorf("%d requests are left, %v", left, err)
	}
}
