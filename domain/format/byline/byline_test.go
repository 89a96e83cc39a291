package byline

import (
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for line, want := range map[string]string{
		"":                                "",
		"Ida Mörk":                        "Ida Mörk",
		"Mörk, Ida":                       "Ida Mörk",
		"Ida Mörk, Rui Vale, and Tam Oke": "Ida Mörk|Rui Vale|Tam Oke",
		"Mörk, Ida; Vale, Rui;":           "Ida Mörk|Rui Vale",
		"Mörk, Ida and van Dyk, Jan Piet": "Ida Mörk|Jan Piet van Dyk",
		"Mörk, I. B., Paz Vale, R. J.":    "I. B. Mörk|R. J. Paz Vale",
		"Mörk I, Vale RJ, et al.":         "Mörk I|Vale RJ",
		"van Dyk J, Vale RJ":              "van Dyk J|Vale RJ",
		"Rui Vale, Jr., Ida Mörk":         "Rui Vale Jr.|Ida Mörk",
	} {
		if got := strings.Join(Split(line), "|"); got != want {
			t.Errorf("Split(%q) = %q, want %q", line, got, want)
		}
	}
	if got := SplitGivenFirst("Suhar, Ida Mörk"); len(got) != 2 {
		t.Errorf("a one-word name was joined: %q", got)
	}
}

func TestFamilyFirst(t *testing.T) {
	for name, want := range map[string]string{
		"Mörk I B": "I B Mörk", "Mörk I. B.": "I. B. Mörk", "Dos Santos H.B.": "H.B. Dos Santos", "Vale RJ Jr": "RJ Vale Jr",
		"van Dyk,Jan,P.": "Jan P. van Dyk", "Ida B Mörk": "Ida B Mörk", "Moss Study Group B": "Moss Study Group B",
	} {
		if got := FamilyFirst(name); got != want {
			t.Errorf("FamilyFirst(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestName(t *testing.T) {
	for name, want := range map[string]string{
		"Vale, Rui, 1950-":            "Rui Vale",
		"Vale, Rui, Jr.":              "Rui Vale Jr.",
		"Vale Jr., Rui":               "Rui Vale Jr.",
		"Vale, III, Rui":              "Rui Vale III",
		"Petrov, IV":                  "IV Petrov",
		"Andø, Thea":                  "Thea Andø",
		"Rui Vale, Jr.":               "Rui Vale, Jr.",
		"Society for Moss, Fern Unit": "Society for Moss, Fern Unit",
	} {
		if got := Name(name); got != want {
			t.Errorf("Name(%q) = %q, want %q", name, got, want)
		}
	}
}
