package upstream

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

// blockBytes is the least space that a file takes on a disk.
const blockBytes = 4096

// header starts each file. The file's modification time is that of its last use.
type header struct {
	// Checksum is that of all that follows it.
	Checksum      uint32
	FetchedUnixNs int64
	Version       Version
}

// diskCache has a file for each reply, named by a hash so that no key is written down. Processes may share it.
type diskCache struct {
	folder      string
	budgetBytes int64

	lock      sync.Mutex
	counted   bool
	heldBytes int64
}

func (c *diskCache) path(key string) string {
	hash := sha256.Sum256([]byte(key))
	return filepath.Join(c.folder, fmt.Sprintf("%x/%x", hash[:1], hash[1:16]))
}

func (c *diskCache) read(key string) (reply Reply, age time.Duration, held bool) {
	path := c.path(key)
	data, err := os.ReadFile(path)
	if err != nil {
		return Reply{}, 0, false
	}
	var h header
	headerBytes, err := binary.Decode(data, binary.LittleEndian, &h)
	if err != nil || h.Checksum != crc32.ChecksumIEEE(data[4:]) {
		return Reply{}, 0, false
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // if this fails, it is only evicted sooner
	reply.Version = h.Version
	if len(data) > headerBytes {
		reply.Body = data[headerBytes:]
	}
	return reply, time.Since(time.Unix(0, h.FetchedUnixNs)), true
}

// write only logs a failure, since the reply is usable without its copy.
func (c *diskCache) write(key string, reply Reply, fetched time.Time) {
	h := header{FetchedUnixNs: fetched.UnixNano(), Version: reply.Version}
	data, _ := binary.Append(nil, binary.LittleEndian, h) // its size is fixed
	data = append(data, reply.Body...)
	binary.LittleEndian.PutUint32(data, crc32.ChecksumIEEE(data[4:]))
	if err := writeAtomically(c.path(key), data); err != nil {
		slog.Warn("cache not written", "cause", err)
		return
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	c.heldBytes += onDisk(int64(len(data)))
	if !c.counted || c.heldBytes > c.budgetBytes {
		c.trim()
	}
}

func onDisk(bytes int64) int64 { return (bytes + blockBytes - 1) / blockBytes * blockBytes }

func writeAtomically(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	partial, err := os.CreateTemp(filepath.Dir(path), "partial")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(partial.Name()) }()
	_, err = partial.Write(data)
	if err := errors.Join(err, partial.Close()); err != nil {
		return err
	}
	return os.Rename(partial.Name(), path)
}

// trim adds up the files, and evicts the least recently used if they are over the budget.
func (c *diskCache) trim() {
	type file struct {
		path string
		fs.FileInfo
	}
	var files []file
	c.counted = true
	c.heldBytes = 0
	paths, _ := fs.Glob(os.DirFS(c.folder), "[0-9a-f][0-9a-f]/*") // the pattern is valid
	for _, path := range paths {
		path = filepath.Join(c.folder, path)
		if info, err := os.Stat(path); err == nil {
			files = append(files, file{path, info})
			c.heldBytes += onDisk(info.Size())
		}
	}
	if c.heldBytes <= c.budgetBytes {
		return
	}
	slices.SortFunc(files, func(a, b file) int { return a.ModTime().Compare(b.ModTime()) })
	for _, f := range files {
		// Going well under the budget makes this rare.
		if c.heldBytes > c.budgetBytes/10*9 && os.Remove(f.path) == nil {
			c.heldBytes -= onDisk(f.Size())
		}
	}
}
