// Package standin holds what tests share: stand-ins for outside services, the
// real programs that can run on loopback, and a home folder in which to run
// the real binary. The product does not import it.
package standin

import (
	"os"
	"path/filepath"
	"testing"
)

// Root returns the folder that holds go.mod.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	for err == nil && dir != filepath.Dir(dir) {
		if _, missing := os.Stat(filepath.Join(dir, "go.mod")); missing == nil {
			return dir
		}
		dir = filepath.Dir(dir)
	}
	t.Fatal("no go.mod above the test's folder")
	return ""
}

// Shared returns the path of public test data, such as "corpus/feeds", in the
// folder beside the checkout. It skips the test when that is absent.
func Shared(t testing.TB, path string) string {
	t.Helper()
	full := filepath.Join(Root(t), "..", "shared", path)
	if _, err := os.Stat(full); err != nil {
		t.Skipf("the public test data ../shared/%s is absent", path)
	}
	return full
}
