package route

// Help leads to the index of the manual.
const Help = "/help"

// HelpPage is a file of the manual. The name may end in the anchor of a heading.
func HelpPage(name string) string { return Help + "/" + name }
