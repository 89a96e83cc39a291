package api

import (
	"context"
	"net/http"
	"slices"
	"time"

	"citewatch/domain/library"
	"citewatch/domain/profile"
	"citewatch/domain/profile/addbox"
	"citewatch/domain/profile/edit"
	"citewatch/domain/profile/status"
	"citewatch/views"
)

// An Interest is one thing that a profile watches for.
type Interest struct {
	ID        profile.InterestID `json:"id"`
	ProfileID profile.ID         `json:"profile_id"`
	Kind      profile.Kind       `json:"kind" enum:"keywords,description,seed,citation,author,citers,url"`
	Value     string             `json:"value" doc:"The interest as you would type it. It is empty for a paper without an identifier or an address."`
	Title     string             `json:"title" doc:"What the pages call it."`
	PaperID   library.WorkID     `json:"paper_id,omitempty" doc:"The paper of a seed or a citation."`
	Dialect   string             `json:"dialect,omitempty" doc:"The syntax of keywords."`
	PubMed    bool               `json:"pubmed" doc:"Whether keywords are run at PubMed too."`
	Version   int                `json:"version" doc:"It counts from 1, and grows with each change."`
	Since     time.Time          `json:"since" doc:"When this version began."`
	Problem   string             `json:"problem,omitempty" doc:"Why it is not working, such as a watched page that fails."`
}

// Interests are a page of them.
type Interests struct {
	Items []Interest `json:"items"`
	Continued
}

// InterestFields say what an interest watches for.
type InterestFields struct {
	Value   *string        `json:"value,omitempty" doc:"A query or strategy, a sentence, a paper's identifier, an author's name or id, or an address, by the interest's kind."`
	PaperID library.WorkID `json:"paper_id,omitempty" minimum:"1" doc:"For a seed or a citation, a paper of the library in place of a value."`
	Dialect *string        `json:"dialect,omitempty" doc:"For keywords: citewatch, ovid, pubmed, scopus, wos or ebsco. If a value comes without one, its own marks tell."`
	PubMed  *bool          `json:"pubmed,omitempty" doc:"For keywords: whether to run them at PubMed too."`
}

// A NewInterest is one to add.
type NewInterest struct {
	Kind profile.Kind `json:"kind" enum:"keywords,description,seed,citation,author,citers,url" doc:"citers is the citations of an author."`
	InterestFields
}

// OfInterest is the interest in an address.
type OfInterest struct {
	Interest profile.InterestID `path:"interest" minimum:"1" doc:"The interest's id."`
}

// draft returns what the fields make of an interest. For a new one, present has only its kind.
func (f InterestFields) draft(present profile.Draft) (profile.Draft, error) {
	kind, isNew := present.Kind, present == profile.Draft{Kind: present.Kind}
	switch {
	case kind != profile.Keywords && (f.Dialect != nil || valueOr(f.PubMed, false)):
		return present, mistakeAt("body", "Only keywords take “dialect” and “pubmed”.")
	case f.PaperID != 0 && !kind.AboutWork():
		return present, mistakeAt("body.paper_id", "Only a seed or a citation takes “paper_id”. Give a “value”.")
	case f.PaperID != 0 && f.Value != nil:
		return present, mistakeAt("body.paper_id", "Give either “value” or “paper_id”.")
	case f.PaperID != 0:
		return profile.Draft{Kind: kind, WorkID: f.PaperID}, nil
	case f.Value == nil && isNew:
		return present, mistakeAt("body.value", "An interest needs a “value”.")
	case kind == profile.Keywords:
		typed := profile.TypedKeywords{Text: present.Value, Dialect: present.Dialect.Name(), AtPubMed: valueOr(f.PubMed, present.AtPubMed)}
		if f.Value != nil {
			typed.Text, typed.Dialect = *f.Value, ""
		}
		typed.Dialect = valueOr(f.Dialect, typed.Dialect)
		return typed.Draft()
	case f.Value == nil:
		return present, nil
	}
	return profile.ParseDraft(kind, *f.Value)
}

func interestOf(s status.Interest) Interest {
	shown := views.Interest(s)
	i := Interest{ID: s.ID, ProfileID: s.ProfileID, Kind: s.Kind, Value: s.Typed(s.Work), Title: shown.Name(), PaperID: s.WorkID,
		PubMed: s.AtPubMed, Version: s.Version, Since: s.Since.UTC(), Problem: shown.Problem()}
	if s.Kind == profile.Keywords {
		i.Dialect = s.Dialect.Name()
	}
	return i
}

func (s *server) listInterests(ctx context.Context, in *struct {
	InProfile
	Kind profile.Kind `query:"kind" enum:"keywords,description,seed,citation,author,citers,url" doc:"One kind, to leave out the others."`
	Paging
}) (*answer[Interests], error) {
	if err := s.checkProfile(ctx, in.Profile); err != nil {
		return nil, err
	}
	l := listOf(ctx, "interests", in.Profile, in.Kind)
	from, err := l.place(in.Cursor)
	if err != nil {
		return nil, err
	}
	interests, err := profile.InterestsAfter(ctx, s.Pool, user(ctx), in.Profile, in.Kind, profile.InterestID(from[0]), in.Limit+1)
	if err != nil {
		return nil, err
	}
	interests, continued := cut(l, interests, in.Limit, func(i profile.Interest) place { return place{int64(i.ID)} })
	statuses, err := status.Of(ctx, s.Pool, user(ctx), interests)
	return &answer[Interests]{Interests{convertEach(statuses, interestOf), continued}}, err
}

func (s *server) getInterest(ctx context.Context, in *OfInterest) (*answer[Interest], error) {
	interest, err := profile.GetInterest(ctx, s.Pool, user(ctx), in.Interest)
	if err != nil {
		return nil, err
	}
	statuses, err := status.Of(ctx, s.Pool, user(ctx), []profile.Interest{interest})
	if err != nil {
		return nil, err
	}
	return &answer[Interest]{interestOf(statuses[0])}, nil
}

type addedInterest struct {
	Status int
	Body   Interest
}

func (s *server) addInterest(ctx context.Context, in *struct {
	InProfile
	Body NewInterest
}) (*addedInterest, error) {
	if err := checkEditable(ctx, s.Pool, in.Profile); err != nil {
		return nil, err
	}
	draft, err := in.Body.draft(profile.Draft{Kind: in.Body.Kind})
	if err != nil {
		return nil, err
	}
	added, err := addbox.Add(ctx, s.Pool, user(ctx), in.Profile, "", []profile.Draft{draft})
	if err != nil {
		return nil, err
	}
	interest, err := s.getInterest(ctx, &OfInterest{slices.Concat(added.New, added.Had)[0]})
	if err != nil {
		return nil, err
	}
	if len(added.New) == 0 {
		return &addedInterest{http.StatusOK, interest.Body}, nil
	}
	return &addedInterest{http.StatusCreated, interest.Body}, nil
}

func (s *server) changeInterest(ctx context.Context, in *struct {
	OfInterest
	Body InterestFields
}) (*answer[Interest], error) {
	present, err := profile.GetInterest(ctx, s.Pool, user(ctx), in.Interest)
	if err != nil {
		return nil, err
	}
	draft, err := in.Body.draft(present.Draft)
	if err == nil {
		err = edit.Update(ctx, s.Pool, s.Encoder, user(ctx), in.Interest, draft)
	}
	if err != nil {
		return nil, err
	}
	return s.getInterest(ctx, &in.OfInterest)
}

func (s *server) removeInterest(ctx context.Context, in *OfInterest) (*nothing, error) {
	interest, err := profile.GetInterest(ctx, s.Pool, user(ctx), in.Interest)
	if err != nil {
		return nil, err
	}
	return &nothing{}, edit.Remove(ctx, s.Pool, user(ctx), interest)
}

func (s *server) restoreInterest(ctx context.Context, in *OfInterest) (*answer[Interest], error) {
	if err := edit.Restore(ctx, s.Pool, user(ctx), in.Interest); err != nil {
		return nil, err
	}
	return s.getInterest(ctx, in)
}
