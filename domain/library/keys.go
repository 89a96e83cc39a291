package library

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"citewatch/domain/citation"
	"citewatch/domain/paper"
	"citewatch/domain/text"
)

// A key is a name under which a work can be found. A paper.ID is one. The others are
// weak: they lead a reference to a work, but never make two records one.

func idKeys(ids []paper.ID) []string {
	keys := make([]string, len(ids))
	for i, id := range ids {
		keys[i] = string(id)
	}
	return keys
}

const (
	// localKeyPrefix starts the id that a paper has within one file: "local:FILE:ID".
	localKeyPrefix = "local:"
	// wordingKeyPrefix starts the hash of what a reference without an identifier says.
	wordingKeyPrefix = "cited:"
)

// maxKeyBytes keeps a key well within what an index entry can hold.
const maxKeyBytes = 500

// localKey returns the key for an id within a file, or "" if there is no file or no usable id.
func localKey(file, id string) string {
	if file == "" || id == "" || len(id) > maxKeyBytes {
		return ""
	}
	return localKeyPrefix + file + ":" + id
}

// weakKeys returns the keys under which references without an identifier may cite r.
func weakKeys(r paper.Record) []string { return localKeys(r.ID) }

func localKeys(id string) []string {
	if strings.HasPrefix(id, localKeyPrefix) {
		return []string{id}
	}
	return nil
}

// wordingKey is the same for all references that say the same, so that they are placed once and
// stay there through a reindex. It is empty for a reference that says nothing.
func wordingKey(ref paper.Reference, sketch citation.Sketch) string {
	wording := sketch.Wording()
	if sketch.Title == "" && len(sketch.Blocks()) == 0 {
		wording = strings.Join(text.Words(citation.WithoutLabel(ref.Raw)), "")
		if wording == "" {
			return ""
		}
	}
	return fmt.Sprintf("%s%.12x", wordingKeyPrefix, sha256.Sum256([]byte(wording)))
}

// keyIDs returns the keys that are identifiers, leaving out those of wordings.
// A file's own id becomes an identifier whose scheme is the file's fingerprint.
func keyIDs(keys []string) []paper.ID {
	var ids []paper.ID
	for _, key := range keys {
		if !strings.HasPrefix(key, wordingKeyPrefix) {
			ids = append(ids, paper.ID(strings.TrimPrefix(key, localKeyPrefix)))
		}
	}
	return ids
}
