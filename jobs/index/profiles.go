package index

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
	"citewatch/domain/profile/topic"
	"citewatch/domain/profile/upload"
)

// ownPapers names the profile that tracks the citations of a user's own papers.
const ownPapers = "Citations of my papers"

// fillProfiles puts the papers that an upload added where its purpose says.
func fillProfiles(ctx context.Context, db postgres.DB, u upload.Upload) error {
	if answered, err := u.Answered(ctx, db); !answered || err != nil {
		return err
	}
	topics, err := topicsOf(ctx, db, u)
	if err != nil {
		return err
	}
	return account.WithLock(ctx, db, u.UserID, func(tx pgx.Tx) error {
		var profiles []profile.ID
		var refusals []upload.Entry
		for _, t := range topics {
			id, err := postgres.Transact(ctx, tx, func(tx pgx.Tx) (profile.ID, error) { return fillProfile(ctx, tx, u, t) })
			if message, refused := invalid.Message(err); refused {
				refusals = append(refusals, upload.Entry{Outcome: upload.Warning, Remark: "“" + t.Name + "” was not filled. " + message})
			} else if err != nil {
				return err
			} else if !slices.Contains(profiles, id) {
				profiles = append(profiles, id)
			}
		}
		const noFile = -1
		if err := u.Account(ctx, tx, noFile, 0, refusals); err != nil {
			return err
		}
		return u.Finish(ctx, tx, profiles)
	})
}

func topicsOf(ctx context.Context, db postgres.DB, u upload.Upload) ([]topic.Topic, error) {
	entries, err := u.Entries(ctx, db, library.Page{}, upload.Added, upload.TitleOnly)
	if err != nil || len(entries) == 0 || u.Purpose == upload.Read {
		return nil, err
	}
	works, collections := make([]library.WorkID, len(entries)), map[library.WorkID][]string{}
	for i, entry := range entries {
		works[i], collections[entry.WorkID] = entry.WorkID, entry.Collections
	}
	if u.Purpose == upload.Mine {
		return []topic.Topic{{Name: ownPapers, Works: works}}, nil
	}
	papers, err := library.InOrder(ctx, db, u.UserID, works)
	return topic.Propose(papers, collections), err
}

func fillProfile(ctx context.Context, tx pgx.Tx, u upload.Upload, t topic.Topic) (profile.ID, error) {
	id, err := profile.Named(ctx, tx, u.UserID, t.Name)
	if err != nil {
		return 0, err
	}
	kind := profile.Seed
	if u.Purpose == upload.Mine {
		kind = profile.Citation
	}
	return id, edit.AddWorks(ctx, tx, u.UserID, id, kind, t.Works)
}
