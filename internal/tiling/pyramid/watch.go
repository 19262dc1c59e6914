package pyramid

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

var errReplaced = errors.New("it has been cut short or replaced since it was opened: restore it, or restart Gnomon")

// watched is the files of an archive on disk. Its tiles are read only while the files hold what they did
// when it was opened, so that old and new are never mixed. A copy that is put back counts as the same.
type watched struct {
	paths       []string
	opened      []fileState
	fingerprint string

	lock sync.Mutex
	// matching is the last state that had the fingerprint.
	matching []fileState
}

// fileState is zero for a file that is absent or empty.
type fileState struct {
	sizeBytes int64
	info      fs.FileInfo
}

func (s fileState) equals(other fileState) bool {
	if s.sizeBytes != other.sizeBytes {
		return false
	}
	return s.sizeBytes == 0 || os.SameFile(s.info, other.info) && s.info.ModTime().Equal(other.info.ModTime())
}

func watchFiles(paths ...string) (w *watched, err error) {
	w = &watched{paths: paths}
	w.opened = w.states()
	w.matching = w.opened
	w.fingerprint, err = w.fingerprintOf(w.opened)
	return w, err
}

func (w *watched) states() []fileState {
	states := make([]fileState, len(w.paths))
	for i, path := range w.paths {
		if info, err := os.Stat(path); err == nil {
			states[i] = fileState{info.Size(), info}
		}
	}
	return states
}

// guard returns what read does, if the files were right both before and after it.
func (w *watched) guard(read func() ([]byte, error)) ([]byte, error) {
	before := w.states()
	if err := w.recognise(before); err != nil {
		return nil, err
	}
	data, err := read()
	if !slices.EqualFunc(before, w.states(), fileState.equals) {
		return nil, errReplaced
	}
	return data, err
}

func (w *watched) recognise(states []fileState) error {
	w.lock.Lock()
	defer w.lock.Unlock()
	if slices.EqualFunc(states, w.matching, fileState.equals) {
		return nil
	}
	if !slices.EqualFunc(states, w.opened, func(a, b fileState) bool { return a.sizeBytes == b.sizeBytes }) {
		return errReplaced
	}
	fingerprint, err := w.fingerprintOf(states)
	if err != nil {
		return err
	}
	if fingerprint != w.fingerprint {
		return errReplaced
	}
	w.matching = states
	return nil
}

func (w *watched) fingerprintOf(states []fileState) (string, error) {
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

// copySamples takes all of a file of up to 16 MB. Of a larger one it takes as much, spread from end to end.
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
