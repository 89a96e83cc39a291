// Package slowtest keeps "make test" quick.
package slowtest

import "testing"

// Mark leaves a test that takes many seconds to "make race", which runs without -short.
// Do not mark a test that reads PDFs, since that run skips those.
func Mark(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip(`it is slow, and "make race" runs it`)
	}
}
