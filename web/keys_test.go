package web_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"citewatch/jobs/jobstest"
	"citewatch/testdata/slowtest"
	"citewatch/web/webtest"
)

func (in birdInbox) browse() *webtest.Browser {
	b := in.Browser()
	b.SignIn(in.user)
	b.Visit("/")
	return b
}

// awaitUnread waits until a fresh visit would list just these titles.
func (in birdInbox) awaitUnread(want []string) {
	in.t.Helper()
	jobstest.Eventually(in.t, fmt.Sprintf("the unread papers are %q", want), func() bool { return slices.Equal(titles(in.visitor.Get("/")), want) })
}

func TestThirtyPapersAreClearedByKeyboardWithoutAReload(t *testing.T) {
	in := newBirdInbox(t, numbered("Puffin", 30)...)
	b := in.browse()
	b.Audit("inbox")

	reloaded := b.WatchReload()
	b.Type("j" + strings.Repeat("ynsmx", 6))
	in.awaitUnread(nil)
	jobstest.Eventually(t, "the count is gone", func() bool { return b.Count("#unread-0 *") == 0 })
	if reloaded() {
		t.Error("the page was loaded again")
	}
	for _, kept := range []string{"ratings WHERE wanted", "ratings WHERE NOT wanted", "marks WHERE saved", "marks WHERE read", "marks WHERE dismissed"} {
		if got := in.Count(kept); got != 6 {
			t.Errorf("there are %d %s, not 6", got, kept)
		}
	}
	b.Visit("/")
	b.See("You are up to date")
	b.Audit("inbox-cleared")
}

func TestUndoReversesTheLastActionWhetherByMouseOrKey(t *testing.T) {
	in := newBirdInbox(t, numbered("Puffin", 4)...)
	all, b := titles(in.visitor.Get("/")), in.browse()
	b.Type("?")
	b.See("Mark all above as read")
	b.Audit("keys")
	b.Tap("Close", "")

	b.Type("jx")
	in.awaitUnread(all[1:])
	b.Tap("Save", all[3])
	in.awaitUnread(all[1:3])
	b.Type("u")
	in.awaitUnread(all[1:])
	b.See("Undo more")
	b.Tap("Undo more", "")
	in.awaitUnread(all)
	b.Type("u")
	b.See("There is nothing to undo")

	b.DoubleClick("Save", all[0])
	b.Type("u") // which would bring the mark back if the second click had taken it off
	b.See("Undone. No longer saved")
	in.awaitUnread(all)

	b.Type("vjv")
	b.See("2 selected")
	b.Audit("inbox-selection")
	b.Type("m")
	in.awaitUnread(all[2:])
	b.Type("u")
	in.awaitUnread(all)
	b.Type("jM")
	in.awaitUnread(all[2:])
	b.Type("A")
	b.See("You are up to date", "2 papers marked as read")
	b.Type("u")
	in.awaitUnread(all[2:])
}

func TestAnActionThatFailsSaysSoAndCanBeTriedAgain(t *testing.T) {
	in := newBirdInbox(t, numbered("Puffin", 2)...)
	all, b := titles(in.visitor.Get("/")), in.browse()
	b.SetOffline(true)
	b.Tap("Save", all[0])
	b.See("That was not saved", "could not be reached")
	if b.Count("[aria-pressed=true]") > 0 {
		t.Error("the paper looks saved")
	}
	b.SetOffline(false)
	b.Tap("Try again", "")
	in.awaitUnread(all[1:])

	in.Exec("DELETE FROM sessions")
	b.Tap("Save", all[1])
	b.See("That was not saved", "signed out")
}

func TestTheSiteCanBeInstalled(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	if faults := webtest.New(t).InstallFaults(); len(faults) > 0 {
		t.Errorf("Chromium would not install it: %q", faults)
	}
}
