// Package demo plays citewatch's whole loop on a file of papers: the older ones are history and the newest are news.
package demo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"citewatch/domain/account"
	"citewatch/domain/format"
	"citewatch/domain/format/jsonl"
	"citewatch/domain/format/tex"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
	"citewatch/domain/source"
	"citewatch/jobs"
	"citewatch/jobs/crawl/folder"
	"citewatch/jobs/index"
	"citewatch/views/words"
)

// A Story is one run of the demo.
type Story struct {
	*site
	history, news []paper.Record
	works         map[string]library.WorkID // of the history, by title
	out           io.Writer
}

// New reads the papers and starts the little site that the reader will watch.
func New(papers io.Reader, out io.Writer) (*Story, error) {
	var records []paper.Record
	for record, err := range format.Read(papers) {
		if _, skipped := errors.AsType[*paper.Problem](err); err != nil && !skipped {
			return nil, err
		}
		if record.Title != "" {
			records = append(records, record)
		}
	}
	const fewest = 6
	if len(records) < fewest {
		return nil, fmt.Errorf("the demo needs at least %d papers, and the file has %d", fewest, len(records))
	}
	slices.SortStableFunc(records, func(a, b paper.Record) int { return strings.Compare(string(a.Date), string(b.Date)) })
	last := len(records) - 1
	split := last - newsCount(last)
	// The newest paper comes from no source: only the watched page will show it.
	listed := []paper.Record{records[split-2], records[split-1], records[last]}
	return &Story{site: newSite(listed), history: records[:split], news: records[split:last], works: map[string]library.WorkID{}, out: out}, nil
}

// newsCount returns how many of some papers are played as news: a twentieth, within bounds that keep
// the digest worth reading and the demo quick. Two thirds are always left as history.
func newsCount(papers int) int {
	const fewest, most = 10, 300
	return min(papers/3, max(fewest, min(papers/20, most)))
}

func (s *Story) say(format string, args ...any) { _, _ = fmt.Fprintf(s.out, format+"\n", args...) }

// Play runs the loop in dir, and returns the reader. The workers must be running.
func (s *Story) Play(ctx context.Context, w jobs.Workers, dir string) (account.User, error) {
	s.say("1. Importing %s as history.", words.Count(len(s.history), "paper"))
	backfill := index.Import{DB: w.Pool, Backfill: true, Problem: func(error) {},
		Stored: func(r paper.Record, work library.WorkID) { s.works[r.Title] = work }}
	if err := backfill.Records(ctx, "demo", func(yield func(paper.Record, error) bool) {
		for _, record := range s.history {
			if !yield(record, nil) {
				return
			}
		}
	}); err != nil {
		return account.User{}, err
	}
	reader, err := account.Create(ctx, w.Pool, account.NewUser{Email: "reader@example.org", Admin: true, Confirmed: true})
	if err != nil {
		return reader, err
	}
	if err := s.buildProfile(ctx, w, reader); err != nil {
		return reader, err
	}
	if err := s.deliverNews(ctx, w, filepath.Join(dir, "incoming")); err != nil {
		return reader, err
	}
	return reader, s.showDigest(ctx, w, reader)
}

func (s *Story) buildProfile(ctx context.Context, w jobs.Workers, reader account.User) error {
	drafts, err := s.pickInterests(ctx, w.Pool)
	if err != nil {
		return err
	}
	id, err := profile.Create(ctx, w.Pool, reader.ID, "My research")
	if err != nil {
		return err
	}
	s.say("2. A reader builds a profile with one interest of each kind:")
	for _, draft := range drafts {
		if _, err := edit.Add(ctx, w.Pool, reader.ID, id, draft); err != nil {
			return err
		}
		if draft.WorkID != 0 {
			work, err := library.Get(ctx, w.Pool, reader.ID, draft.WorkID)
			if err != nil {
				return err
			}
			draft.Value = work.Title
		}
		s.say("     %-9s %s", draft.Kind, draft.Value)
	}
	return nil
}

// deliverNews runs one cycle before the news appears and one after, as a server would on two days.
func (s *Story) deliverNews(ctx context.Context, w jobs.Workers, incoming string) error {
	if err := os.Mkdir(incoming, 0o700); err != nil {
		return err
	}
	kind := folder.New().Kind()
	if _, err := source.Add(ctx, w.Pool, kind, incoming, source.Settings{Schedule: kind.Schedule}); err != nil {
		return err
	}
	if err := w.Cycle(ctx); err != nil {
		return err
	}
	s.say("3. A source serves %s, and the watched page gains one more.", words.Count(len(s.news), "new paper"))
	var file bytes.Buffer
	for _, record := range s.news {
		if err := jsonl.Write(&file, record); err != nil {
			return err
		}
	}
	if err := os.WriteFile(filepath.Join(incoming, "news.jsonl"), file.Bytes(), 0o600); err != nil {
		return err
	}
	s.showsNewest.Store(true)
	return w.Cycle(ctx)
}

func (s *Story) showDigest(ctx context.Context, w jobs.Workers, reader account.User) error {
	const shown = 10
	alerts, _, err := inbox.List(ctx, w.Pool, reader, inbox.Filter{Statuses: []inbox.Status{inbox.Sent}}, library.Page{Size: shown})
	if err != nil {
		return err
	}
	counts, err := inbox.Count(ctx, w.Pool, reader.ID)
	if err != nil {
		return err
	}
	s.say("4. The digest goes out with %s; %s held back.", words.Count(counts.Sent, "paper"), words.Count(counts.Held, "repeat"))
	for _, a := range alerts {
		s.say("\n   %s", tex.Readable(a.Title))
		for _, why := range words.Reasons(a) {
			s.say("     * %s", why.Sentence)
		}
	}
	if counts.Sent > shown {
		s.say("\n   and %d more", counts.Sent-shown)
	}
	messages, err := filepath.Glob(filepath.Join(w.Mailer.Folder(), "*.eml"))
	s.say("\n   The email: %s", strings.Join(messages, " "))
	return err
}
