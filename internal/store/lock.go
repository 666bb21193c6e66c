package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"report/internal/config"
)

// ErrRunning marks a profile whose lock another process holds.
var ErrRunning = errors.New("another run is still in progress")

// Lock takes a profile's lock, or fails at once. The kernel drops the lock
// when its process ends, so a killed run leaves none behind.
func Lock(dirs config.Dirs, profile string) (unlock func() error, err error) {
	lock, locked := flock.New(filepath.Join(dirs.State, "locks", profile+".lock")), false
	if err = os.MkdirAll(filepath.Dir(lock.Path()), 0o700); err == nil {
		locked, err = lock.TryLock()
	}
	switch {
	case err != nil:
		return nil, (&Store{dir: dirs.State}).explain(err)
	case !locked:
		return nil, fmt.Errorf("%w: %s is already running, so this run did nothing. Wait for it to finish", ErrRunning, profile)
	}
	return lock.Unlock, nil
}
