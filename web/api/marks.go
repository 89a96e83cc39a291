package api

import (
	"context"

	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/text"
)

// Marks are what a user has done with a paper.
type Marks struct {
	Saved     bool     `json:"saved"`
	Read      bool     `json:"read"`
	Dismissed bool     `json:"dismissed"`
	Imported  bool     `json:"imported"`
	Tags      []string `json:"tags"`
	Note      string   `json:"note"`
}

// A MarkChange has the fields that are to change.
type MarkChange struct {
	Saved     *bool     `json:"saved,omitempty" doc:"Writing tags or a note saves the paper, unless this is false."`
	Read      *bool     `json:"read,omitempty"`
	Dismissed *bool     `json:"dismissed,omitempty"`
	Tags      *[]string `json:"tags,omitempty" doc:"All of the paper's tags, in place of those that it has."`
	Note      *string   `json:"note,omitempty"`
}

// Papers are a page of them.
type Papers struct {
	Items []Paper `json:"items"`
	Continued
}

// A Tag is one that a user has given.
type Tag struct {
	Name   string `json:"name"`
	Papers int    `json:"papers" doc:"How many saved papers have it."`
}

// Tags are all of a user's.
type Tags struct {
	Items []Tag `json:"items"`
}

func (s *server) listMarked(ctx context.Context, in *struct {
	Mark inbox.Mark `query:"mark" enum:"saved,read,dismissed,imported" default:"saved"`
	Tag  string     `query:"tag" doc:"One tag, in any letter case, to leave out the papers without it."`
	Paging
}) (*answer[Papers], error) {
	l := listOf(ctx, "marks", in.Mark, in.Tag)
	from, err := l.place(in.Cursor)
	if err != nil {
		return nil, err
	}
	works, err := inbox.MarkedAfter(ctx, s.Pool, user(ctx), in.Mark, text.Tidy(in.Tag), library.WorkID(from[0]), in.Limit+1)
	if err != nil {
		return nil, err
	}
	works, continued := cut(l, works, in.Limit, func(work library.WorkID) place { return place{int64(work)} })
	papers, err := library.InOrder(ctx, s.Pool, user(ctx), works)
	return &answer[Papers]{Papers{convertEach(papers, paperOf), continued}}, err
}

func (s *server) changeMarks(ctx context.Context, in *struct {
	OfPaper
	Body MarkChange
}) (*answer[Paper], error) {
	p, err := inbox.MarkChange(in.Body).Apply(ctx, s.Pool, user(ctx), in.Paper)
	return &answer[Paper]{paperOf(p)}, err
}

func (s *server) listTags(ctx context.Context, _ *nothing) (*answer[Tags], error) {
	tags, err := inbox.Tags(ctx, s.Pool, user(ctx))
	return &answer[Tags]{Tags{convertEach(tags, func(t inbox.Tag) Tag { return Tag(t) })}}, err
}
