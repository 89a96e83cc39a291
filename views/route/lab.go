package route

import (
	"fmt"

	"citewatch/domain/lab"
	"citewatch/domain/library"
	"citewatch/domain/profile"
)

// Labs lists a user's labs and invitations.
const Labs = "/labs"

// Lab is a lab's page.
func Lab(id lab.ID) string { return fmt.Sprint(Labs, "/", id) }

// ShareProfile shows what a lab would see of a profile, and takes the choice of the lab.
func ShareProfile(id profile.ID) string { return Profile(id) + "/share" }

// Shared is a profile as its lab sees it.
func Shared(id profile.SharedID) string { return fmt.Sprint("/shared/", id) }

// List is a lab's reading list.
func List(id lab.ListID) string { return fmt.Sprint("/lists/", id) }

// OnList is the address of a form about one paper of a list.
func OnList(id lab.ListID, action string, work library.WorkID) string {
	return fmt.Sprint(List(id), "/", action, "?work=", work)
}

// ExportList offers a list as a file.
func ExportList(id lab.ListID) string { return fmt.Sprint("/export?list=lab&id=", id) }

// ListFeed is the feed of a list that has this token.
func ListFeed(token string) string { return "/feeds/lists/" + token }

// SharePaper offers to send a paper to colleagues, or to put it on a list.
func SharePaper(id library.WorkID) string { return Work(id) + "/share" }
