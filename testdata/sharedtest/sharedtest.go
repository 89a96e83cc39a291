// Package sharedtest finds the real data sets, which may not be redistributed, for the tests that can use them.
package sharedtest

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Path returns where name lies under shared/data beside the checkout, and skips the test if it is not there.
func Path(t testing.TB, name string) string {
	t.Helper()
	_, thisFile, _, _ := runtime.Caller(0)
	path := filepath.Join(filepath.Dir(thisFile), "..", "..", "..", "shared", "data", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("the real data set %s is not installed", name)
	}
	return path
}
