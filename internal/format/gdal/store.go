package gdal

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"gnomon/internal/tiling/cache"
)

const (
	// formatEdition changes when conversions do.
	formatEdition = 2
	// abandoned is how long a conversion may leave its folder untouched before it is taken for killed.
	abandoned     = 6 * time.Hour
	partialPrefix = "partial-"
	// lockName is a file in each conversion, on which every process that uses it has a shared lock.
	lockName = ".in-use"
)

// once returns the folder of a conversion, and calls convert to fill it unless it is there. The paths are
// absolute. The key has all else that decides the result, as plain values: it is compared as it prints.
// The folder gets its name only when it is whole, and no process removes it before the context ends.
func (c *Converter) once(ctx context.Context, paths []string, key any, convert func(string) error) (string, error) {
	state, err := stateOf(paths)
	if err != nil {
		return "", err
	}
	family := shortHash(paths, key)
	name := family + "-" + shortHash(state)
	c.sweep(family, name)
	done := filepath.Join(c.Folder, name)
	if hold(ctx, done) {
		return done, nil
	}
	if err := c.fill(done, convert); err != nil {
		return "", err
	}
	if !hold(ctx, done) {
		return "", errors.New("it changed while it was converted: try again")
	}
	return done, nil
}

func shortHash(parts ...any) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%d %#v", formatEdition, parts)))[:16]
}

func (c *Converter) fill(done string, convert func(folder string) error) error {
	if err := os.MkdirAll(c.Folder, 0o700); err != nil {
		return &cache.Error{Cause: err}
	}
	partial, err := os.MkdirTemp(c.Folder, partialPrefix)
	if err != nil {
		return &cache.Error{Cause: err}
	}
	defer func() { _ = os.RemoveAll(partial) }()
	if err := convert(partial); err != nil {
		failed, isPath := errors.AsType[*fs.PathError](err)
		if isPath && strings.HasPrefix(failed.Path, partial) && (failed.Op == "write" || failed.Op == "mkdir") {
			return &cache.Error{Cause: failed}
		}
		return err
	}
	if err := os.Rename(partial, done); err != nil && !exists(done) { // else another process was quicker
		return &cache.Error{Cause: err}
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// hold keeps a conversion from being swept until the context ends. It reports whether the conversion is there.
func hold(ctx context.Context, folder string) bool {
	lock := flock.New(filepath.Join(folder, lockName))
	if lock.RLock() != nil {
		return exists(folder) // where nothing can be locked, nothing is swept
	}
	if !exists(lock.Path()) { // it was swept while this waited
		_ = lock.Close()
		return false
	}
	go func() {
		<-ctx.Done()
		_ = lock.Close()
	}()
	return true
}

// sweep removes what killed runs left, and those conversions of a family's earlier states that nothing uses.
func (c *Converter) sweep(family, current string) {
	entries, _ := os.ReadDir(c.Folder)
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasPrefix(name, family) && name != current {
			c.discard(name)
		}
		info, err := entry.Info()
		if err == nil && strings.HasPrefix(name, partialPrefix) && time.Since(info.ModTime()) > abandoned {
			_ = os.RemoveAll(filepath.Join(c.Folder, name))
		}
	}
}

// discard moves a conversion aside before it removes it, so that no process finds a part of it.
func (c *Converter) discard(name string) {
	lock := flock.New(filepath.Join(c.Folder, name, lockName))
	if unused, _ := lock.TryLock(); !unused {
		return
	}
	if runtime.GOOS == "windows" {
		_ = lock.Close() // it moves no folder in which a file is open, and that is lock enough
	}
	aside := filepath.Join(c.Folder, partialPrefix+name)
	_ = os.Rename(filepath.Join(c.Folder, name), aside)
	_ = lock.Close()
	_ = os.RemoveAll(aside)
}
