package export

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const partialPrefix = ".partial-"

// staging is a hidden folder within the destination. Files move out of it once all are written. The destination itself
// is never replaced, so it may be a link, the working folder or a mount point, and keeps its permissions.
type staging struct {
	// root follows the folder if another run moves it, so that this run cannot publish half of its files.
	root              *os.Root
	path, destination string
	// made says that the destination was not there before.
	made bool
}

// leftovers returns the staging folders of killed runs. It fails if the destination holds anything else.
func leftovers(destination string) (paths []string, err error) {
	refusal := fmt.Errorf("%s must be a folder that is new or empty", destination)
	entries, err := os.ReadDir(destination)
	if errors.Is(err, fs.ErrPermission) {
		return nil, err
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, refusal
	}
	for _, entry := range entries {
		switch {
		case entry.IsDir() && strings.HasPrefix(entry.Name(), partialPrefix):
			paths = append(paths, filepath.Join(destination, entry.Name()))
		case entry.Name() != "lost+found": // an empty volume has it
			return nil, refusal
		}
	}
	return paths, nil
}

// stage makes a staging folder in a destination that is new or empty. The caller must discard it.
func stage(destination string) (*staging, error) {
	stale, err := leftovers(destination)
	if err != nil {
		return nil, err
	}
	_, err = os.Stat(destination)
	s := &staging{destination: destination, made: errors.Is(err, fs.ErrNotExist)}
	if err := os.MkdirAll(destination, 0o755); err != nil {
		return nil, err
	}
	for _, path := range stale {
		// The run that made it may still be alive. Moving its folder makes it fail.
		moved := path + "-stale"
		if err := errors.Join(os.Rename(path, moved), os.RemoveAll(moved)); err != nil {
			return nil, err
		}
	}
	s.path, err = os.MkdirTemp(destination, partialPrefix)
	if err == nil {
		s.root, err = os.OpenRoot(s.path)
	}
	if err != nil {
		s.discard()
		return nil, err
	}
	return s, nil
}

// write takes a name with slashes. It is safe for concurrent use.
func (s *staging) write(name string, data []byte) error {
	name = filepath.FromSlash(name)
	if err := s.root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return s.root.WriteFile(name, data, 0o644)
}

// publish moves all the files into the destination, or none.
func (s *staging) publish() error {
	entries, err := os.ReadDir(s.path)
	if err != nil {
		return err
	}
	for i, entry := range entries {
		err := os.Rename(filepath.Join(s.path, entry.Name()), filepath.Join(s.destination, entry.Name()))
		if err != nil {
			for _, moved := range entries[:i] {
				_ = os.RemoveAll(filepath.Join(s.destination, moved.Name())) // the first failure says more
			}
			return err
		}
	}
	return nil
}

// discard removes what has not been published. The next run removes anything that it cannot.
func (s *staging) discard() {
	if s.root != nil {
		_ = s.root.Close()
	}
	_ = os.RemoveAll(s.path)
	if s.made {
		_ = os.Remove(s.destination) // it stays unless it is empty
	}
}
