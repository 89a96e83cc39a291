package web

import (
	"github.com/labstack/echo/v4"

	"citewatch/domain/delivery"
	"citewatch/domain/inbox"
	"citewatch/views"
)

func (s *server) digests(c echo.Context) error {
	paging, wanted := askedPage(c, pageSize)
	digests, total, err := delivery.Digests(ctx(c), s.Pool, me(c).ID, wanted)
	if err != nil {
		return err
	}
	paging.Total = total
	return s.render(c, views.Digests(digests, paging))
}

func (s *server) digest(c echo.Context) error {
	digest, err := delivery.GetDigest(ctx(c), s.Pool, me(c).ID, pathID[inbox.DigestID](c))
	if err != nil {
		return err
	}
	paging, papers := askedPage(c, pageSize)
	noticePaging, notices := askedPageOf(c, views.NoticeList, noticesOnAPage)
	contents, err := delivery.PageOfContents(ctx(c), s.Pool, me(c).ID, digest.ID, papers, notices)
	if err != nil {
		return err
	}
	paging.Total, noticePaging.Total = contents.Papers(), contents.AllNotices
	return s.render(c, views.Digest(digest, contents, paging, noticePaging))
}
