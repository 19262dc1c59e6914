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
	// formatVersion is part of every cache key. Increase it when the output of a conversion changes.
	formatVersion = 2
	// A partial folder that has not changed for abandonedAfter was left by a process that was killed.
	abandonedAfter = 6 * time.Hour
	partialPrefix  = "partial-"
	// lockName is a file in each conversion's folder. Every process that uses the conversion holds a shared lock on it.
	lockName = ".in-use"
)

// cachedFolder returns the folder of a conversion, and calls do to fill it if it is not in the cache. The paths are
// absolute. The key holds everything else that affects the result, as plain values, since it is hashed as printed. The
// folder gets its final name only when it is complete, and no process removes it before the context ends.
func (c *Converter) cachedFolder(ctx context.Context, paths []string, key any, do func(string) error) (string, error) {
	entry, err := c.Entry(paths, key)
	if err != nil {
		return "", err
	}
	if entry.Hold(ctx) {
		return entry.Folder, nil
	}
	if err := entry.Fill(do); err != nil {
		return "", err
	}
	if !entry.Hold(ctx) {
		return "", errors.New("it changed while it was converted: try again")
	}
	return entry.Folder, nil
}

// Entry is the place in the cache for what is made of some files as they are now. It may be empty.
type Entry struct {
	Folder    string
	converter *Converter
}

// Entry takes paths and a key as cachedFolder does, and evicts what was made of earlier versions of the files. Any
// states are further inputs of which, as of the files, only the latest version is kept.
func (c *Converter) Entry(paths []string, key any, states ...any) (Entry, error) {
	files, err := fingerprint(paths)
	if err != nil {
		return Entry{}, err
	}
	prefix := shortHash(paths, key)
	name := prefix + "-" + shortHash(append([]any{files}, states...)...)
	c.evictStale(prefix, name)
	return Entry{filepath.Join(c.Folder, name), c}, nil
}

// Hold protects the entry from eviction until the context ends. It reports whether the entry has been filled.
func (e Entry) Hold(ctx context.Context) bool { return lockShared(ctx, e.Folder) }

// Fill calls write with a temporary folder, which then becomes the entry's.
func (e Entry) Fill(write func(folder string) error) error { return e.converter.fill(e.Folder, write) }

// cachedFile is cachedFolder for a conversion that also yields some text, which is stored in the folder under a name.
func (c *Converter) cachedFile(
	ctx context.Context, paths []string, key any, name string, convert func(folder string) ([]byte, error),
) (text []byte, folder string, err error) {
	folder, err = c.cachedFolder(ctx, paths, key, func(folder string) error {
		text, err := convert(folder)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(folder, name), text, 0o644)
	})
	if err == nil {
		text, err = os.ReadFile(filepath.Join(folder, name))
	}
	return text, folder, err
}

func shortHash(parts ...any) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%d %#v", formatVersion, parts)))[:16]
}

// fill runs a conversion in a temporary folder, and renames that to done.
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
	if err := os.Rename(partial, done); err != nil && !exists(done) { // if it exists, another process finished first
		return &cache.Error{Cause: err}
	}
	return nil
}

// lockShared protects a conversion from eviction until the context ends. It reports whether the conversion exists.
func lockShared(ctx context.Context, folder string) bool {
	lock := flock.New(filepath.Join(folder, lockName))
	if lock.RLock() != nil {
		return exists(folder) // a file system without locks evicts nothing either
	}
	if !exists(lock.Path()) { // it was evicted during the wait for the lock
		_ = lock.Close()
		return false
	}
	go func() {
		<-ctx.Done()
		_ = lock.Close()
	}()
	return true
}

// evictStale removes abandoned partial folders, and the unused conversions of earlier versions of the same files.
func (c *Converter) evictStale(prefix, current string) {
	entries, _ := os.ReadDir(c.Folder)
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasPrefix(name, prefix) && name != current {
			c.evict(name)
		}
		if !strings.HasPrefix(name, partialPrefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.RemoveAll(filepath.Join(c.Folder, name))
		}
	}
}

// evict renames an unused conversion before it removes it, so that no process finds it half removed.
func (c *Converter) evict(name string) {
	lock := flock.New(filepath.Join(c.Folder, name, lockName))
	if unused, _ := lock.TryLock(); !unused {
		return
	}
	if runtime.GOOS == "windows" {
		_ = lock.Close() // Windows cannot rename a folder with an open file, which is protection enough
	}
	aside := filepath.Join(c.Folder, partialPrefix+name)
	_ = os.Rename(filepath.Join(c.Folder, name), aside)
	_ = lock.Close()
	_ = os.RemoveAll(aside)
}
