package views

import (
	"fmt"
	"net/http"
	"strings"

	"citewatch/domain/profile"
	"citewatch/domain/zotero"
	"citewatch/views/words"
)

const newZoteroKey = "https://www.zotero.org/settings/keys/new"

// Zotero is the page on which a user connects a library.
type Zotero struct {
	zotero.Overview
	Profiles []profile.Profile
	Mistake  Mistake
	// AfterSyncNow is set if the user may be waiting for a new collection or permission to be offered.
	AfterSyncNow bool
}

// offersChoices reports whether the collections are known, and with them the forms that choose among them.
func (z Zotero) offersChoices() bool { return z.Connected() && z.ItemsLeft != nil }

// hasCollections counts a deleted one only while a choice names it, so that the user can take that choice back.
func (z Zotero) hasCollections() bool {
	return len(z.presentCollections()) > 0 || len(z.Seedings) > 0 || z.SaveCollection != ""
}

// mayChangeForms holds while a sync may change the forms. Otherwise only the state is refreshed, which leaves a half-filled form alone.
func (z Zotero) mayChangeForms() bool {
	awaitsChoices := !z.offersChoices() || z.AfterSyncNow && *z.ItemsLeft == 0
	return z.Mistake == Mistake{} && z.Busy() && (z.Checking || awaitsChoices)
}

// mistakeOfMissingForm is about a form that the page no longer has, as after disconnecting in another tab.
func (z Zotero) mistakeOfMissingForm() string {
	shown := z.offersChoices() && z.hasCollections()
	switch z.Mistake.Field {
	case "key":
		shown = true
	case "library":
		shown = !z.Connected() && len(z.Reachable) > 0
	}
	return either(shown, "", z.Mistake.Message)
}

func (z Zotero) keyMistake() Mistake {
	if z.Mistake.Field == "" {
		return MistakeIn("key", z.KeyRefusal)
	}
	return z.Mistake
}

func (z Zotero) keyIsRefused() bool { return z.Failing() && z.Error == z.Advice }

func (z Zotero) state() state {
	switch {
	case z.Busy() && z.Checking:
		return state{"", "Checking", "Asking Zotero about your key…"}
	case z.Busy() && z.ItemsLeft != nil && *z.ItemsLeft > 0:
		return state{"", "Syncing", words.Count(*z.ItemsLeft, "item") + " left to read. You can leave this page and come back."}
	case z.Busy():
		return state{"", "Syncing", "You can leave this page and come back."}
	case !z.Connected() && z.Failing():
		return state{"bad", "Not checked", "Your key is kept until Zotero answers: " + strings.TrimSuffix(z.Error, ".") + ". Next try " + words.Ago(z.NextAt) + "."}
	case z.keyIsRefused() && z.LastSuccessAt != nil:
		return state{"bad", "Key refused", "Last worked " + words.Ago(*z.LastSuccessAt) + "."}
	case z.keyIsRefused():
		return state{"bad", "Key refused", "It has never worked yet."}
	case z.Error != "" && !z.Failing():
		return state{"", "Waiting", words.AsSentence(z.Error) + " Next try " + words.Ago(z.NextAt) + "."}
	}
	return healthState(z.Health)
}

func (z Zotero) presentCollections() (present []zotero.Collection) {
	for _, c := range z.Collections {
		if !c.Gone {
			present = append(present, c)
		}
	}
	return present
}

func savedPaperState(p zotero.SavedPaper) state {
	switch {
	case p.Refusal == http.StatusRequestEntityTooLarge:
		return state{"bad", "Refused", "Zotero found the paper or its note too long."}
	case p.Refusal != 0:
		return state{"bad", "Refused", fmt.Sprintf("Zotero did not take the paper or its note (HTTP %d). Sync now tries again.", p.Refusal)}
	case p.State == zotero.AlreadyThere:
		return state{"", "Already there", "Your own item was left as it is, without these tags and note."}
	case p.State == zotero.Gone:
		return state{"", "Removed in Zotero", "Unsave it and save it again to send it anew."}
	}
	return state{"good", "In Zotero", ""}
}
