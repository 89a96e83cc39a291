package zoteroapi

import (
	"fmt"
	"strconv"

	"citewatch/domain/text"
)

// A Collection is a folder of items. An item can be in several.
type Collection struct {
	Key  Key
	Data struct {
		Name             string
		ParentCollection lenientText
		Deleted          Flag
	}
}

// Deletions are the objects that have been deleted for good. Those in the trash are not among them.
type Deletions struct{ Collections, Items []Key }

// KeyInfo says whose an API key is, and what it allows.
type KeyInfo struct {
	UserID   int64
	Username string
	Access   struct {
		User permissions
		// Groups are named by their ids, or "all".
		Groups map[string]permissions
	}
}

type permissions struct{ Library, Notes, Write Flag }

// A Group is one that the key's owner belongs to. The key may not reach it.
type Group struct {
	ID   int64
	Data struct{ Name string }
}

// A Library is one that a key can read.
type Library struct {
	// Path starts the addresses of its objects.
	Path string `json:"path"`
	Name string `json:"name"`
	// Write and Notes say what else the key allows.
	Write bool `json:"write"`
	Notes bool `json:"notes"`
}

// Libraries returns the owner's own library and those of their groups, as far as the key can read them.
func (k KeyInfo) Libraries(groups []Group) []Library {
	libraries := []Library{}
	if own := k.Access.User; own.Library {
		name := "My Library (" + text.Tidy(k.Username) + ")"
		libraries = append(libraries, Library{fmt.Sprint("users/", k.UserID), name, bool(own.Write), bool(own.Notes)})
	}
	for _, g := range groups {
		all, one := k.Access.Groups["all"], k.Access.Groups[strconv.FormatInt(g.ID, 10)]
		if all.Library || one.Library {
			libraries = append(libraries, Library{fmt.Sprint("groups/", g.ID), text.Tidy(g.Data.Name), bool(all.Write || one.Write), true})
		}
	}
	return libraries
}
