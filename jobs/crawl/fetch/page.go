package fetch

import (
	"context"
	"mime"
	"net/http"
	"strings"
)

const maxPageBytes = 16 << 20

// Page fetches a page that a user points at, if the robots.txt of every site on the way allows it.
// A page that has not changed since the given version comes with status 304 and no body, and
// any other status but a success is an error. What is not text, such as a PDF, has no body either.
func (c *Client) Page(ctx context.Context, address string, since Validators) (Response, error) {
	return c.getIfRobotsAllow(ctx, address, since, readText)
}

// File is Page for a link that may lead to a paper's own page or to its PDF.
func (c *Client) File(ctx context.Context, address string) (Response, error) {
	return c.getIfRobotsAllow(ctx, address, Validators{}, func(reply *http.Response) ([]byte, error) {
		if kind := reply.Header.Get("Content-Type"); strings.Contains(kind, "pdf") || strings.Contains(kind, "octet-stream") {
			return readUpTo(reply, maxReplyBytes)
		}
		return readText(reply)
	})
}

func (c *Client) getIfRobotsAllow(ctx context.Context, address string, since Validators, read bodyReader) (Response, error) {
	parsed, err := ParseAddress(address)
	if err != nil {
		return Response{}, err
	}
	header := http.Header{"Accept": {"text/html, application/xhtml+xml, application/xml;q=0.9, */*;q=0.8"}}
	if since.ETag != "" {
		header.Set("If-None-Match", since.ETag)
	}
	if since.LastModified != "" {
		header.Set("If-Modified-Since", since.LastModified)
	}
	response, err := refuseBotWall(c.sendAndFollow(ctx, parsed, exchange{header: header, admit: c.checkRobots, read: read}))
	if err != nil {
		return Response{}, err
	}
	return response, response.Err()
}

func readText(reply *http.Response) ([]byte, error) {
	// A type that is missing or unreadable comes back empty, and may well be a page.
	kind, _, _ := mime.ParseMediaType(reply.Header.Get("Content-Type"))
	if kind == "" || strings.HasPrefix(kind, "text/") || strings.HasSuffix(kind, "xml") {
		return readUpTo(reply, maxPageBytes)
	}
	return nil, nil
}
