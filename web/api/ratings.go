package api

import (
	"context"
	"errors"
	"time"

	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/relevance"
	"citewatch/views"
)

// A Rating is what a user has said of a paper in one profile.
type Rating struct {
	Paper     Paper            `json:"paper"`
	ProfileID profile.ID       `json:"profile_id"`
	Rating    relevance.Rating `json:"rating" enum:"more,less"`
	RatedAt   time.Time        `json:"rated_at"`
}

// Ratings are a page of them.
type Ratings struct {
	Items []Rating `json:"items"`
	Continued
}

// A NewRating is one to give.
type NewRating struct {
	Rating relevance.Rating `json:"rating" enum:"more,less" doc:"more is “More like this”, and less is “Not for me”."`
}

// A RatingOutcome is a rating that was just given.
type RatingOutcome struct {
	PaperID library.WorkID   `json:"paper_id"`
	Rating  relevance.Rating `json:"rating" enum:"more,less"`
	Effect  string           `json:"effect" doc:"What it does to the papers that you get, in the words of the pages."`
}

// RatedPaper says which rating a request is about.
type RatedPaper struct {
	OfPaper
	Profile profile.ID `query:"profile" minimum:"1" doc:"The id of one of your profiles. Without it, the request is for each that has found or rated the paper."`
}

func (s *server) listRatings(ctx context.Context, in *struct {
	ByProfile
	Paging
}) (*answer[Ratings], error) {
	if err := s.checkProfile(ctx, in.Profile); err != nil {
		return nil, err
	}
	l := listOf(ctx, "ratings", in.Profile)
	from, err := l.place(in.Cursor)
	if err != nil {
		return nil, err
	}
	after := relevance.RatingKey{Work: library.WorkID(from[0]), Profile: profile.ID(from[1])}
	ratings, err := relevance.RatingsAfter(ctx, s.Pool, user(ctx), in.Profile, after, in.Limit+1)
	if err != nil {
		return nil, err
	}
	ratings, continued := cut(l, ratings, in.Limit, func(r relevance.GivenRating) place { return place{int64(r.WorkID), int64(r.ProfileID)} })
	return &answer[Ratings]{Ratings{convertEach(ratings, ratingOf), continued}}, nil
}

func ratingOf(r relevance.GivenRating) Rating {
	return Rating{Paper: paperOf(r.Paper), ProfileID: r.ProfileID, Rating: r.Rating, RatedAt: r.RatedAt.UTC()}
}

// setRating returns the paper's present id, and whether any profile took the rating.
func (s *server) setRating(ctx context.Context, in RatedPaper, rating relevance.Rating) (work library.WorkID, taken bool, err error) {
	p, err := library.Get(ctx, s.Pool, user(ctx), in.Paper)
	if err != nil {
		return 0, false, err
	}
	err = relevance.Rate(ctx, s.Pool, user(ctx), in.Profile, p.WorkID, rating)
	if in.Profile == 0 && errors.Is(err, postgres.ErrNotFound) {
		return p.WorkID, false, nil
	}
	return p.WorkID, err == nil, err
}

func (s *server) rate(ctx context.Context, in *struct {
	RatedPaper
	Body NewRating
}) (*answer[RatingOutcome], error) {
	work, taken, err := s.setRating(ctx, in.RatedPaper, in.Body.Rating)
	if err != nil {
		return nil, err
	}
	if !taken {
		return nil, mistakeAt("query.profile", "None of your profiles has found this paper. Name the one that is to learn from it, as ?profile=ID.")
	}
	effect, err := relevance.EffectOf(ctx, s.Pool, user(ctx), in.Profile, work)
	return &answer[RatingOutcome]{RatingOutcome{PaperID: work, Rating: in.Body.Rating, Effect: views.RatingOutcome(in.Body.Rating, effect)}}, err
}

func (s *server) unrate(ctx context.Context, in *RatedPaper) (*nothing, error) {
	_, _, err := s.setRating(ctx, *in, relevance.Unrated)
	return &nothing{}, err
}
