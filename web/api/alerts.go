package api

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/profile"
	"citewatch/domain/relevance"
	"citewatch/views/words"
)

// An Alert is a paper that was found for a user, with every reason for it.
type Alert struct {
	Paper
	Status  inbox.Status     `json:"status" enum:"pending,sent,held,skipped" doc:"Whether it waits for a digest, was sent, is held back as a repeat, or is not for email, such as a paper that you read first."`
	FoundAt time.Time        `json:"found_at"`
	Reasons []Reason         `json:"reasons" doc:"The strongest comes first."`
	Rating  relevance.Rating `json:"rating,omitempty" enum:"more,less"`
	Repeats *Mention         `json:"repeats,omitempty" doc:"An earlier paper that this one rewords."`
}

// A Reason is one answer to "why is this here?".
type Reason struct {
	Kind        profile.Kind `json:"kind" enum:"keywords,seed,citation,author,citers,url,colleague" doc:"The kind of interest that it satisfies, or colleague for a paper that one has sent. Every suggestion has seed."`
	Text        string       `json:"text" doc:"The reason as a sentence, in the words of the pages."`
	Quote       string       `json:"quote,omitempty" doc:"The passage behind it."`
	ProfileID   profile.ID   `json:"profile_id,omitempty" doc:"It is left out if the profile has been deleted, and for a colleague."`
	ProfileName string       `json:"profile_name,omitempty"`
	Query       string       `json:"query,omitempty" doc:"The keywords that match."`
	Paper       *Mention     `json:"paper,omitempty" doc:"The paper that it cites, or is closest to."`
	Author      string       `json:"author,omitempty" doc:"The author whom you follow."`
	URL         string       `json:"url,omitempty" doc:"The watched address."`
	Sender      string       `json:"sender,omitempty" doc:"The address of the colleague. It is left out once you share no lab."`
	Note        string       `json:"note,omitempty" doc:"What the colleague wrote."`
}

// Alerts are a page of them.
type Alerts struct {
	Items []Alert `json:"items"`
	Continued
	PollCursor string `json:"poll_cursor,omitempty" doc:"Give this as the cursor later, oldest first, for the alerts that come after this page. With order=newest only the first page has it."`
}

// skipped names the status that the inbox leaves empty.
const skipped inbox.Status = "skipped"

func alertOf(a inbox.Alert) Alert {
	alert := Alert{Paper: paperOf(a.Paper), Status: cmp.Or(a.Status, skipped), FoundAt: a.FoundAt.UTC(),
		Reasons: convertEach(a.Reasons, reasonOf), Rating: a.Rating}
	if a.Repeats != nil {
		alert.Repeats = &Mention{a.Repeats.WorkID, a.Repeats.Title}
	}
	return alert
}

func reasonOf(r inbox.Reason) Reason {
	why := words.Reasons(inbox.Alert{Reasons: []inbox.Reason{r}})[0]
	reason := Reason{Kind: r.Kind, Text: why.Sentence.String(), Quote: why.Quote.String(),
		ProfileID: r.ProfileID, ProfileName: r.Profile,
		Query: r.Query, Author: r.Author, URL: r.URL, Sender: r.Sender, Note: r.Note}
	if r.Work != 0 {
		reason.Paper = &Mention{r.Work, r.Title}
	}
	return reason
}

type alertsRequest struct {
	ByProfile
	Status inbox.Status `query:"status" enum:"pending,sent,held,skipped" doc:"One status, to leave out the others."`
	Unread bool         `query:"unread" doc:"If true, leaves out what you have read, saved, rated, dismissed or knew. False leaves out nothing."`
	Order  string       `query:"order" enum:"oldest,newest" default:"oldest" doc:"Which end to start from, in the order in which the alerts came."`
	Paging
}

func (in *alertsRequest) filter() inbox.Filter {
	f := inbox.Filter{Profile: in.Profile, Unread: in.Unread}
	if in.Status == skipped {
		f.Statuses = []inbox.Status{""}
	} else if in.Status != "" {
		f.Statuses = []inbox.Status{in.Status}
	}
	return f
}

func (s *server) listAlerts(ctx context.Context, in *alertsRequest) (*answer[Alerts], error) {
	if err := s.checkProfile(ctx, in.Profile); err != nil {
		return nil, err
	}
	// A position means the same under every filter, but a cursor that is taken in the other direction would repeat all that was seen.
	ahead, walked := listOf(ctx, "alerts", "oldest"), listOf(ctx, "alerts", in.Order)
	from, err := walked.place(in.Cursor)
	if err != nil {
		return nil, err
	}
	walk := inbox.Walk{Filter: in.filter(), From: inbox.Position(from[0]), NewestFirst: in.Order == "newest", Limit: in.Limit}
	stretch, err := walk.Next(ctx, s.Pool, callerOf(ctx).User)
	if err != nil {
		return nil, err
	}
	page := Alerts{Items: convertEach(stretch.Alerts, alertOf)}
	if stretch.More {
		page.NextCursor = walked.cursor(place{int64(stretch.Last)})
	}
	if !walk.NewestFirst || walk.From == 0 {
		page.PollCursor = ahead.cursor(place{int64(max(stretch.First, stretch.Last))})
	}
	return &answer[Alerts]{page}, nil
}

func (s *server) getAlert(ctx context.Context, in *OfPaper) (*answer[Alert], error) {
	p, err := library.Get(ctx, s.Pool, user(ctx), in.Paper)
	if err != nil {
		return nil, err
	}
	alerts, err := inbox.Alerts(ctx, s.Pool, user(ctx), []library.WorkID{p.WorkID})
	if err != nil {
		return nil, err
	}
	if len(alerts) == 0 {
		return nil, problem(http.StatusNotFound, "You have no alert for this paper.")
	}
	return &answer[Alert]{alertOf(alerts[0])}, nil
}
