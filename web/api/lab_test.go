package api_test

import (
	"fmt"
	"testing"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/lab"
	"citewatch/testdata/slowtest"
	"citewatch/web/api"
	"citewatch/web/api/apitest"
)

// follower returns a colleague who follows the reader's profile.
func (r reader) follower(t *testing.T) account.User {
	t.Helper()
	ctx, colleague := t.Context(), r.User("colleague@example.org")
	vale, err := lab.Create(ctx, r.Pool, r.user, "The Vale lab")
	r.Must(err)
	_, err = lab.Invite(ctx, r.Pool, r.user.ID, vale, colleague.Email, func(pgx.Tx, lab.Invitation) error { return nil })
	r.Must(err)
	r.Must(lab.Accept(ctx, r.Pool, colleague, vale))
	shared, err := lab.Share(ctx, r.Pool, r.user.ID, r.profile, vale)
	r.Must(err)
	r.Must(lab.Follow(ctx, r.Pool, colleague.ID, shared))
	return colleague
}

func TestAFollowedProfileIsListedAndCanOnlyBePausedOrLeft(t *testing.T) {
	r := newReader(t)
	colleague := r.follower(t)
	bo := r.Client.As(colleague)
	r.News(puffins(1, 1)...)
	r.Run()
	followed := apitest.Decode[api.Alerts](bo.Get("/alerts")).Items[0].Reasons[0].ProfileID
	address := fmt.Sprint("/profiles/", followed)

	before := rowsOf(t, r.Site, colleague)
	for _, change := range []string{`"amount": 3`, `"appetite": "best"`, `"method": "classic"`, `"name": "Mine"`} {
		if answer := bo.Send(patch, address, `{"paused": true, `+change+`}`); answer.Status != refused {
			t.Errorf("%s is answered with %s", change, answer.Body)
		}
	}
	if after := rowsOf(t, r.Site, colleague); after != before {
		t.Errorf("what was refused has changed\n%s\nto\n%s", before, after)
	}
	bo.Send(post, address+"/interests", `{"kind": "keywords", "value": "eel"}`).Is(refused, "The Vale lab")
	bo.Get("%s/interests", address).Is(ok, `"items":[]`)
	bo.Get("/profiles").Is(ok, fmt.Sprintf(`"id":%d,`, followed), `"lab":"The Vale lab","followed":true`, "!amount")
	bo.Send(patch, address, `{"paused": true}`).Is(ok, `"paused":true`)
	bo.Send(put, r.at(1, "/rating"), `{"rating": "more"}`).Is(ok)
	bo.Get("/ratings?profile=%d", followed).Is(ok, "Puffin colony 1")

	r.Get("/profiles/%d", r.profile).Is(ok, `"paused":false`, `"lab":"The Vale lab","followed":false`)
	r.Send(remove, fmt.Sprint("/profiles/", r.profile), "").Is(refused, "Stop sharing it first")
	bo.Send(remove, address, "").Is(noContent)
	bo.Get("/profiles").Is(ok, `"items":[]`)
	r.Get("/profiles").Is(ok, "Birds")
}

func TestAPaperFromAColleagueIsAnAlert(t *testing.T) {
	slowtest.Mark(t)
	r := newReader(t)
	colleague := r.follower(t)
	bo := r.Client.As(colleague)
	cursor := apitest.Decode[api.Alerts](bo.Get("/alerts")).PollCursor
	sent := puffins(1, 1)[0]
	sent.Title = "Eels at dusk"
	r.History(sent)
	_, err := lab.Send(t.Context(), r.Pool, r.user, r.WorkOf(0, sent.DOI), []account.UserID{colleague.ID}, "See figure 2")
	r.Must(err)
	bo.Get("/alerts?cursor=%s", cursor).Is(ok, sent.Title, `"kind":"colleague"`, `"sender":"reader@example.org"`, `"note":"See figure 2"`, "!profile_id")
	bo.Send(put, r.at(1, "/rating"), `{"rating": "more"}`).Is(refused, "Name the one")
}
