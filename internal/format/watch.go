package format

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"
)

// ErrReplaced says that a source on disk no longer holds what it did when it was opened.
var ErrReplaced = errors.New("it has been cut short or replaced since it was opened: restore it, or restart Gnomon")

// Watch guards the files of an archive on disk. It allows reads only while the files hold what they did when it was
// made, so that old and new tiles are never mixed. A copy that is put back counts as the same file.
type Watch struct {
	// Fingerprint is a hash of the files' contents.
	Fingerprint string
	// Stamp has their sizes and times.
	Stamp string

	paths []string
	lock  sync.Mutex
	// verified is the last state of the files that had the fingerprint.
	verified []fileState
}

// fileState is zero for a file that is absent.
type fileState struct {
	sizeBytes int64
	info      fs.FileInfo
}

func sameSize(a, b fileState) bool { return a.sizeBytes == b.sizeBytes }

func unchanged(a, b fileState) bool {
	return sameSize(a, b) &&
		(a.sizeBytes == 0 || os.SameFile(a.info, b.info) && a.info.ModTime().Equal(b.info.ModTime()))
}

// WatchFiles takes the fingerprint of some files. An absent file counts as an empty one.
func WatchFiles(paths ...string) (w *Watch, err error) {
	w = &Watch{paths: paths}
	w.verified = w.states()
	for _, state := range w.verified {
		if state.sizeBytes > 0 {
			w.Stamp += fmt.Sprintln(state.sizeBytes, state.info.ModTime().UnixNano())
		}
	}
	w.Fingerprint, err = w.fingerprintOf(w.verified)
	return w, err
}

func (w *Watch) states() []fileState {
	states := make([]fileState, len(w.paths))
	for i, path := range w.paths {
		if info, err := os.Stat(path); err == nil {
			states[i] = fileState{info.Size(), info}
		}
	}
	return states
}

// Guard returns the result of read, if the files were the original ones both before and after it.
func (w *Watch) Guard(read func() ([]byte, error)) ([]byte, error) {
	before := w.states()
	if err := w.verify(before); err != nil {
		return nil, err
	}
	data, err := read()
	if !slices.EqualFunc(before, w.states(), unchanged) {
		return nil, ErrReplaced
	}
	return data, err
}

func (w *Watch) verify(states []fileState) error {
	w.lock.Lock()
	defer w.lock.Unlock()
	if slices.EqualFunc(states, w.verified, unchanged) {
		return nil
	}
	if !slices.EqualFunc(states, w.verified, sameSize) {
		return ErrReplaced
	}
	fingerprint, err := w.fingerprintOf(states)
	if err != nil {
		return err
	}
	if fingerprint != w.Fingerprint {
		return ErrReplaced
	}
	w.verified = states
	return nil
}

func (w *Watch) fingerprintOf(states []fileState) (string, error) {
	hash := sha256.New()
	for i, state := range states {
		if state.sizeBytes == 0 {
			continue
		}
		if err := copySamples(hash, w.paths[i], state.sizeBytes); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%x-%d", hash.Sum(nil)[:12], states[0].sizeBytes), nil
}

// copySamples copies all of a file of up to 16 MB. Of a larger one it copies 16 MB, spread from end to end.
func copySamples(to io.Writer, path string, sizeBytes int64) error {
	const maxSamples, sampleBytes = 64, 256 << 10
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	samples := min((sizeBytes+sampleBytes-1)/sampleBytes, maxSamples)
	lastOffset := max(sizeBytes-sampleBytes, 0)
	for i := range samples {
		offset := lastOffset * i / max(samples-1, 1)
		if _, err := io.Copy(to, io.NewSectionReader(file, offset, sampleBytes)); err != nil {
			return err
		}
	}
	return nil
}
