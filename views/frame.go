// Package views renders the pages, from typed values.
package views

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"citewatch/domain/account"
	"citewatch/domain/lab"
	"citewatch/views/words"
)

// A Frame is what every page knows besides its own content.
type Frame struct {
	User account.User // zero if nobody is signed in
	// Address is the page's own path and query.
	Address string
	// Flash reports what the last action did.
	Flash string
	// Outcome stands for it after an action within a list, whose top may be out of sight.
	Outcome Outcome
	// MailFolder is set if email is written to files instead of being sent.
	MailFolder string
	// MailWarning tells an admin that mail is not getting through.
	MailWarning string
	// JobsSetAside is counted for an admin.
	JobsSetAside int
	// RefusedLinks are those that the user sent and the mail server would not take.
	RefusedLinks []account.RefusedLink
	// Labs decides whether pages speak of labs at all.
	Labs    lab.Involvement
	BaseURL string
	// Assets is the folder under which the static files are served. It changes with their content.
	Assets string
	// onWorkingLink hides the offer to send a link again, which is easily pressed in place of the page's own button.
	onWorkingLink bool
}

type frameKey struct{}

// WithFrame returns the context to render a page in.
func WithFrame(ctx context.Context, f Frame) context.Context {
	return context.WithValue(ctx, frameKey{}, f)
}

func frame(ctx context.Context) Frame {
	f, _ := ctx.Value(frameKey{}).(Frame)
	return f
}

// localTime writes a moment in the reader's time zone.
func localTime(ctx context.Context, t time.Time, layout string) string {
	return t.In(frame(ctx).User.Location()).Format(layout)
}

const momentLayout = "2 Jan 2006, 15:04"

// localDay writes the day of a moment in the reader's time zone.
func localDay(ctx context.Context, t time.Time) string { return localTime(ctx, t, "2 January 2006") }

// returnAddress is the page to return to after a button. It is repeated under every paper, so a very long query is left out of it.
func returnAddress(ctx context.Context) string {
	address := frame(ctx).Address
	path, _, _ := strings.Cut(address, "?")
	return cmp.Or(words.Link(address), path)
}

func lowerFirst(s string) string { return strings.ToLower(s[:1]) + s[1:] }

func id[T ~int64](n T) string { return strconv.FormatInt(int64(n), 10) }

// either is the conditional expression that templates lack.
func either[T ~string | ~int](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func onWorkingLink(ctx context.Context) context.Context {
	f := frame(ctx)
	f.onWorkingLink = true
	return WithFrame(ctx, f)
}
