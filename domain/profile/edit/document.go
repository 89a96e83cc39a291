package edit

import (
	"context"
	"fmt"

	"citewatch/domain/account"
	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// A Remark is about one entry of an imported Document.
type Remark struct {
	Place   string // such as "seeds, entry 2"
	Message string
	Refused bool
}

// Import adds a document's interests to the user's profile of that name, which it
// creates if need be. An entry that is refused does not keep the others out.
func Import(ctx context.Context, db postgres.DB, user account.UserID, d profile.Document) (accepted int, remarks []Remark, err error) {
	id, err := profile.FindOrCreate(ctx, db, user, d.Name)
	if err != nil {
		return 0, nil, err
	}
	// report takes the outcome of one entry, and returns an error that is not the entry's own.
	report := func(key string, at int, remark string, err error) error {
		message, refused := invalid.Message(err)
		switch {
		case refused:
			remark = message
		case err != nil:
			return err
		default:
			accepted++
		}
		if remark != "" {
			remarks = append(remarks, Remark{fmt.Sprintf("%s, entry %d", key, at+1), remark, refused})
		}
		return nil
	}
	for _, section := range d.Sections() {
		for i, entry := range *section.Entries {
			if entry == "" {
				continue
			}
			remark, err := importEntry(ctx, db, user, id, section.Kind, entry)
			if err := report(section.Key, i, remark, err); err != nil {
				return accepted, remarks, err
			}
		}
	}
	for i, entry := range d.Strategies {
		draft, err := entry.Draft()
		if err == nil {
			_, err = Add(ctx, db, user, id, draft)
		}
		if err := report("strategies", i, "", err); err != nil {
			return accepted, remarks, err
		}
	}
	return accepted, remarks, nil
}

func importEntry(ctx context.Context, db postgres.DB, user account.UserID, into profile.ID, kind profile.Kind, entry string) (remark string, err error) {
	draft, err := profile.ParseDraft(kind, entry)
	if err != nil {
		return "", err
	}
	id, err := Add(ctx, db, user, into, draft)
	if err != nil || !kind.AboutWork() {
		return "", err
	}
	interest, err := profile.GetInterest(ctx, db, user, id)
	if err != nil {
		return "", err
	}
	work, err := library.Get(ctx, db, user, interest.WorkID)
	if err != nil {
		return "", err
	}
	if isKnown := work.ID != 0 || kind == profile.Citation && work.CitedBy > 0; isKnown {
		return "", nil
	}
	return paper.ID(draft.Value).Label() + " is not in the library. It is kept and will be looked up; check that it is right.", nil
}
