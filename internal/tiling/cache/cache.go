// Package cache tells a fault of the cache folder from a fault of the data.
package cache

import (
	"errors"
	"os"
	"path/filepath"
)

// Error is a failure to keep something in the cache. No source is to blame for it.
type Error struct {
	Cause error
}

func (e *Error) Error() string {
	return "--cache must name a folder that can be written and has room: " + e.Cause.Error()
}

func (e *Error) Unwrap() error { return e.Cause }

// Check refuses a path that is a file, or lies under one. It creates nothing.
func Check(folder string) error {
	for path := filepath.Clean(folder); path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return &Error{errors.New(path + " is a file")}
		}
	}
	return nil
}
