package csl

import (
	"cmp"
	"encoding/json"
	"strings"

	"citewatch/domain/format/byline"
	"citewatch/domain/format/entry"
	"citewatch/domain/format/reply"
)

// values is a string or a number, or an array of them as Crossref writes.
type values []string

func (v *values) UnmarshalJSON(data []byte) error {
	scalars, err := oneOrMany[reply.Scalar](data)
	for _, scalar := range scalars {
		*v = append(*v, string(scalar))
	}
	return err
}

func (v values) text() string { return entry.Plain(reply.First(v)) }

// names is an array of names, each in parts or as a string, or one string with all of them.
type names []string

func (n *names) UnmarshalJSON(data []byte) error {
	var joined string
	if json.Unmarshal(data, &joined) == nil {
		*n = byline.Split(entry.Plain(joined))
		return nil
	}
	written, err := oneOrMany[json.RawMessage](data)
	for _, one := range written {
		*n = append(*n, name(one))
	}
	return err
}

func name(data []byte) string {
	var parts map[string]reply.Scalar
	if json.Unmarshal(data, &parts) != nil {
		var whole reply.Scalar
		_ = whole.UnmarshalJSON(data) // it takes any value
		return byline.Name(entry.Plain(string(whole)))
	}
	fields := entry.Fields{}
	for key, part := range parts {
		fields.Add(strings.ToLower(key), string(part))
	}
	inOrder := strings.Join(fields.All("given", "dropping-particle", "non-dropping-particle", "family", "suffix"), " ")
	return entry.Plain(cmp.Or(inOrder, fields.First("literal", "name")))
}

// A date is its parts, or the text that a program could not take apart. A range stands for its start.
type date string

func (d *date) UnmarshalJSON(data []byte) error {
	var written struct {
		Parts        []values `json:"date-parts"`
		Raw, Literal reply.Scalar
	}
	if json.Unmarshal(data, &written) != nil {
		_ = written.Raw.UnmarshalJSON(data) // it takes any value
	}
	// A file that has been through a data frame has 2031.0 for 2031.
	whole := func(number string) string { return strings.TrimSuffix(number, ".0") }
	parts := strings.TrimSpace(strings.Join(entry.Map(reply.First(written.Parts), whole), " "))
	*d = date(cmp.Or(parts, string(written.Raw), string(written.Literal)))
	return nil
}

func oneOrMany[T any](data []byte) (list []T, err error) {
	if data[0] == '[' {
		err = json.Unmarshal(data, &list)
	} else {
		list = make([]T, 1)
		err = json.Unmarshal(data, &list[0])
	}
	return list, err
}
