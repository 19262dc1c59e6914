package site

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gnomon/internal/format/gltf"
	"gnomon/internal/state"
	"gnomon/internal/state/scenefile"
	"gnomon/scene"
)

// sceneModel is a model's file, checked.
type sceneModel struct {
	// url is where the viewer finds it.
	url string
	// unpacked has a model for each way that the scene reads the file, unless untraceable says why not.
	unpacked    map[scene.Layout]*scene.Mesh
	untraceable error
	// file is held only while the scene opens.
	file *gltf.File
}

// addModels reads the models of a scene, and points its fields at where they are served.
// It adds up their sizes before it unpacks any.
func (s *Site) addModels(stored *scenefile.Scene, folder string) error {
	opened := map[string]*sceneModel{}
	leftBytes := scene.ModelBudgetBytes
	for i, placed := range stored.State.Models {
		var err error
		if opened[placed.URL] == nil {
			opened[placed.URL], err = s.openModel(placed.URL, folder, stored.Files, fmt.Sprintf("models/%d", len(opened)+1))
		}
		if err == nil {
			err = opened[placed.URL].reserve(placed.Source().Layout, &leftBytes)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", placed.URL, err)
		}
		stored.Fields["models"].([]any)[i].(state.Fields)["url"] = opened[placed.URL].url
	}
	for _, name := range slices.Sorted(maps.Keys(opened)) {
		if err := opened[name].unpack(); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	s.scene, s.models = &stored.State, opened
	return nil
}

// reserve notes a layout to unpack, and takes its memory from what is left.
func (m *sceneModel) reserve(layout scene.Layout, leftBytes *int) error {
	if _, reserved := m.unpacked[layout]; reserved || m.file == nil {
		return nil
	}
	m.unpacked[layout] = nil
	bytes, err := m.file.Bytes()
	*leftBytes -= bytes
	if *leftBytes < 0 {
		return scene.ErrOverBudget
	}
	return err
}

func (m *sceneModel) unpack() error {
	for layout := range m.unpacked {
		m.unpacked[layout], m.untraceable = m.file.Model(nil, layout)
		if m.untraceable != nil && !errors.Is(m.untraceable, gltf.ErrCompressed) {
			return m.untraceable
		}
	}
	m.file = nil
	return nil
}

// model implements study.Loader.
func (s *Site) model(source scene.ModelSource) (*scene.Mesh, error) {
	opened := s.models[source.URL]
	return opened.unpacked[source.Layout], opened.untraceable
}

// openModel serves a model and the files that it needs under a prefix. A model
// may come from anyone, so what it names must lie in the scene's folder or its own.
func (s *Site) openModel(name, sceneFolder string, inside map[string][]byte, prefix string) (*sceneModel, error) {
	if onTheWeb(name) {
		return &sceneModel{url: name, untraceable: errors.New("only the viewer fetches a model from a URL")}, nil
	}
	name, folder := filepath.Clean(strings.ReplaceAll(name, `\`, "/")), sceneFolder
	if !filepath.IsLocal(name) {
		if !filepath.IsAbs(name) {
			name = filepath.Join(sceneFolder, name)
		}
		folder, name = filepath.Dir(name), filepath.Base(name)
	}
	name = filepath.ToSlash(name)
	insidePaths := slices.Collect(maps.Keys(inside))
	data, isInside := inside[name]
	var err error
	if !isInside {
		data, err = readAtMost(os.Open(filepath.Join(folder, name)))
	}
	if packed, ok := scenefile.Locate(insidePaths, name, name); err != nil && ok {
		name = packed
		data, isInside, err = inside[packed], true, nil
	}
	if err != nil {
		return nil, err
	}
	s.Files[path.Join(prefix, name)] = data
	file, err := gltf.Parse(data, func(relative string) ([]byte, error) {
		needed := path.Join(path.Dir(name), relative)
		data, found := inside[needed]
		if packed, ok := scenefile.Locate(insidePaths, name, needed); isInside && ok {
			data, found = inside[packed], true
		}
		var err error
		if !found {
			data, err = readAtMost(os.OpenInRoot(folder, needed))
		}
		if err == nil && !filepath.IsLocal(needed) {
			err = errors.New("it lies outside the scene's folder")
		}
		if err == nil {
			s.Files[path.Join(prefix, needed)] = data
		}
		return data, err
	})
	served := &url.URL{Path: path.Join(prefix, name)}
	return &sceneModel{url: served.EscapedPath(), unpacked: map[scene.Layout]*scene.Mesh{}, file: file}, err
}

// readAtMost takes what opening a file returned.
func readAtMost(file *os.File, err error) ([]byte, error) {
	if failed, is := errors.AsType[*fs.PathError](err); is {
		return nil, failed.Err
	}
	defer func() { _ = file.Close() }()
	info, statErr := file.Stat()
	if err = cmp.Or(err, statErr); err != nil {
		return nil, err
	}
	if info.Size() > gltf.MaxBytes {
		return nil, gltf.ErrTooLarge
	}
	return io.ReadAll(io.LimitReader(file, gltf.MaxBytes+1))
}
