package profile

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"citewatch/domain/account"
	"citewatch/domain/invalid"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
)

// A Document is a profile as a file holds it.
type Document struct {
	Name        string    `json:"name"`
	Description Sentences `json:"description,omitempty"`
	Keywords    Entries   `json:"keywords,omitempty"`
	Citations   Entries   `json:"citations,omitempty"`
	URLs        Entries   `json:"urls,omitempty"`
	Seeds       Entries   `json:"seeds,omitempty"`
	Authors     Entries   `json:"authors,omitempty"`
	// Citers are people whose papers' citations are wanted.
	Citers Entries `json:"citers,omitempty"`
	// Strategies are keywords that need more than a line of our own language.
	Strategies Strategies `json:"strategies,omitempty"`
}

// Strategies is a list of a Document. A single entry needs no brackets, and one with no more than its text no braces.
type Strategies []TypedKeywords

// UnmarshalJSON implements json.Unmarshaler.
func (s *Strategies) UnmarshalJSON(data []byte) error {
	for _, item := range itemsOf(data) {
		var entry TypedKeywords
		if json.Unmarshal(item, &entry.Text) != nil {
			decoder := json.NewDecoder(bytes.NewReader(item))
			decoder.DisallowUnknownFields()
			if err := decoder.Decode(&entry); err != nil {
				return fmt.Errorf(`a strategy has "text", and may have "dialect" and "pubmed": %w`, err)
			}
		}
		*s = append(*s, entry)
	}
	return nil
}

func itemsOf(data []byte) (items []json.RawMessage) {
	if json.Unmarshal(data, &items) != nil {
		return []json.RawMessage{data}
	}
	return items
}

// Entries is a list of a Document. A single entry needs no brackets, and a PMID no quotation marks.
type Entries []string

// UnmarshalJSON implements json.Unmarshaler.
func (e *Entries) UnmarshalJSON(data []byte) error {
	for _, item := range itemsOf(data) {
		var entry string
		if json.Unmarshal(item, &entry) != nil {
			if entry = string(item); bytes.ContainsAny(item[:1], "[{") {
				return fmt.Errorf("%.40s should be text in quotation marks", item)
			}
		}
		*e = append(*e, entry)
	}
	return nil
}

// Sentences are Entries of which there is usually one, which is then written without brackets.
type Sentences Entries

// UnmarshalJSON implements json.Unmarshaler.
func (s *Sentences) UnmarshalJSON(data []byte) error { return (*Entries)(s).UnmarshalJSON(data) }

// MarshalJSON implements json.Marshaler.
func (s Sentences) MarshalJSON() ([]byte, error) {
	if len(s) == 1 {
		return json.Marshal(s[0])
	}
	return json.Marshal([]string(s))
}

// A Section is a Document's entries of one kind, under their key in the file.
type Section struct {
	Key     string
	Kind    Kind
	Entries *Entries
}

// Sections returns all of the document's sections, empty or not.
func (d *Document) Sections() []Section {
	return []Section{
		{"keywords", Keywords, &d.Keywords},
		{"citations", Citation, &d.Citations},
		{"urls", URL, &d.URLs},
		{"seeds", Seed, &d.Seeds},
		{"authors", Author, &d.Authors},
		{"citers", Citers, &d.Citers},
		{"description", Description, (*Entries)(&d.Description)},
	}
}

// ReadDocuments reads one profile, several in a row, or an array of them.
func ReadDocuments(data []byte) ([]Document, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields() // a misspelt key would otherwise lose its interests in silence
	var documents []Document
	for {
		var err error
		if bytes.HasPrefix(bytes.TrimSpace(data[decoder.InputOffset():]), []byte("[")) {
			var several []Document
			err = decoder.Decode(&several)
			documents = append(documents, several...)
		} else {
			var one Document
			if err = decoder.Decode(&one); err == nil {
				documents = append(documents, one)
			}
		}
		switch {
		case errors.Is(err, io.EOF) && len(documents) > 0:
			return documents, nil
		case errors.Is(err, io.EOF):
			return nil, invalid.Input("The file holds no profile.")
		case err != nil:
			return nil, explainJSON(data, err)
		}
	}
}

func explainJSON(data []byte, err error) error {
	const form = `A profile is JSON with "name" and any of "description", "keywords", "strategies", "citations", "urls", "seeds", "authors" and "citers".`
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return invalid.Input("Line %d: %w. %s", 1+bytes.Count(data[:min(int(syntax.Offset), len(data))], []byte("\n")), err, form)
	}
	return invalid.Input("%w. %s", err, form)
}

// Export returns a user's profiles as documents. A work that has no identifier or
// address cannot be written in one, and is returned among the omitted.
func Export(ctx context.Context, db postgres.DB, user account.UserID) (documents []Document, omitted []library.Paper, err error) {
	profiles, err := List(ctx, db, user)
	if err != nil {
		return nil, nil, fmt.Errorf("list the profiles to export: %w", err)
	}
	for _, p := range profiles {
		interests, err := Interests(ctx, db, user, p.ID)
		if err != nil {
			return nil, nil, fmt.Errorf("read the interests of profile %d: %w", p.ID, err)
		}
		works, err := namesOfWorks(ctx, db, user, interests)
		if err != nil {
			return nil, nil, err
		}
		d, leftOut := documentOf(p.Name, interests, works)
		documents = append(documents, d)
		omitted = append(omitted, leftOut...)
	}
	return documents, omitted, nil
}

func documentOf(name string, interests []Interest, works map[library.WorkID]library.Paper) (d Document, omitted []library.Paper) {
	d.Name = name
	for _, section := range d.Sections() {
		for _, i := range interests {
			if i.Kind != section.Kind {
				continue
			}
			entry := i.Typed(works[i.WorkID])
			needsMoreThanText := i.Kind == Keywords && (i.IsStrategy() || i.TypedKeywords() != TypedKeywords{Text: entry})
			switch {
			case needsMoreThanText:
				d.Strategies = append(d.Strategies, i.TypedKeywords())
			case entry != "":
				*section.Entries = append(*section.Entries, entry)
			default:
				omitted = append(omitted, works[i.WorkID])
			}
		}
	}
	return d, omitted
}

// namesOfWorks is WorksOf without abstracts and authors, which would fill the memory for a whole library.
func namesOfWorks(ctx context.Context, db postgres.DB, user account.UserID, interests []Interest) (map[library.WorkID]library.Paper, error) {
	const atOnce = 500
	named := make(map[library.WorkID]library.Paper, len(interests))
	for some := range slices.Chunk(interests, atOnce) {
		works, err := WorksOf(ctx, db, user, some)
		if err != nil {
			return nil, err
		}
		for id, work := range works {
			work.Abstract, work.Authors = "", nil
			named[id] = work
		}
	}
	return named, nil
}

// Typed returns an interest as a user would type it, given its work. It is empty for a work with no identifier or address.
func (i Interest) Typed(work library.Paper) string {
	switch {
	case i.Kind.AboutPerson() && i.AuthorID() != "":
		return i.AuthorID().Value()
	case !i.Kind.AboutWork():
		return i.Value
	case i.Value != "":
		return paper.ID(i.Value).Value()
	}
	if ids := work.Record().IDs(); len(ids) > 0 {
		return ids[0].Value()
	}
	return work.Link
}
