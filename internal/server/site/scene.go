package site

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gnomon/internal/state"
	"gnomon/internal/state/scenefile"
)

func (s *Site) addScene(ctx context.Context, name string) error {
	if info, err := os.Stat(name); err == nil && info.Size() > scenefile.MaxBytes {
		return fmt.Errorf("it is larger than %d MB", scenefile.MaxBytes>>20)
	}
	text, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	scene, err := scenefile.Parse(text)
	if err != nil {
		return err
	}
	s.Files = map[string][]byte{}
	folder := filepath.Dir(name)
	err = errors.Join(s.addModels(&scene, folder),
		s.addMedium(&scene, folder, "plan", "url", ".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp"), s.addMedium(&scene, folder, "tour", "narration", ".mp3"))
	if err == nil {
		s.Views = append([]View{s.sceneView(ctx, &scene)}, s.Views...)
	}
	return err
}

func onTheWeb(name string) bool {
	return strings.HasPrefix(name, "https://") || strings.HasPrefix(name, "http://") || strings.HasPrefix(name, "data:")
}

// addMedium serves the file that a field names. A scene may come from anyone, so that must be of its kind, and in the scene's folder.
func (s *Site) addMedium(scene *scenefile.Scene, folder, group, field string, extensions ...string) (err error) {
	fields, _ := scene.Fields[group].(state.Fields)
	name, _ := fields[field].(string)
	if name == "" || onTheWeb(name) {
		return nil
	}
	data, inside := scene.Files[name]
	if name = strings.ReplaceAll(name, `\`, "/"); !inside && !slices.Contains(extensions, strings.ToLower(path.Ext(name))) {
		err = errors.New("its name must end in " + strings.Join(extensions, ", "))
	} else if !inside {
		data, err = readAtMost(os.OpenInRoot(folder, name))
	}
	if err != nil {
		return fmt.Errorf("%s.%s %s: %w", group, field, name, err)
	}
	served := path.Join("models", group, path.Base(name))
	s.Files[served], fields[field] = data, (&url.URL{Path: served}).EscapedPath()
	return nil
}
