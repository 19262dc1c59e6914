package site

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"gnomon/internal/gltf"
	"gnomon/internal/model"
	"gnomon/internal/scenefile"
	"gnomon/internal/state"
)

// sceneModel is a model's file, checked.
type sceneModel struct {
	// url is where the viewer finds it.
	url   string
	model *model.Model
	// untraceable says why model is nil.
	untraceable error
}

// addModels reads the models of a scene, and points its fields at where they are served.
func (s *Site) addModels(scene *scenefile.Scene, folder string) error {
	opened := map[string]*sceneModel{}
	for i, placed := range scene.State.Models {
		if opened[placed.URL] == nil {
			file, err := s.openModel(placed.URL, folder, scene.Files, fmt.Sprintf("models/%d", len(opened)+1))
			if err != nil {
				return fmt.Errorf("%s: %w", placed.URL, err)
			}
			opened[placed.URL] = file
		}
		scene.Fields["models"].([]any)[i].(state.Fields)["url"] = opened[placed.URL].url
	}
	s.scene, s.models = &scene.State, opened
	return nil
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
	data, isInside := inside[name]
	var err error
	if !isInside {
		data, err = readAtMost(os.Open(filepath.Join(folder, name)))
	}
	if err != nil {
		return nil, err
	}
	s.Files[path.Join(prefix, name)] = data
	file, err := gltf.Parse(data, func(relative string) ([]byte, error) {
		needed := path.Join(path.Dir(name), relative)
		data, found := inside[needed]
		if !found && isInside { // files that were dropped together may have lost their folders
			data, found = inside[path.Join(path.Dir(name), path.Base(relative))]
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
	if err != nil {
		return nil, err
	}
	opened := &sceneModel{url: (&url.URL{Path: path.Join(prefix, name)}).EscapedPath()}
	if opened.model, opened.untraceable = file.Model(nil); !errors.Is(opened.untraceable, gltf.ErrCompressed) {
		err = opened.untraceable
	}
	return opened, err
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
	if info.Size() > gltf.MostBytes {
		return nil, gltf.ErrTooLarge
	}
	return io.ReadAll(io.LimitReader(file, gltf.MostBytes+1))
}
