package site

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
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
		s.addMedia(&scene, folder, "plan", "url", ".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp"),
		s.addMedia(&scene, folder, "tour", "narration", ".mp3"))
	if err == nil {
		s.Views = append([]View{s.sceneView(ctx, &scene)}, s.Views...)
	}
	return err
}

// webURL matches a name that the browser fetches itself.
var webURL = regexp.MustCompile(`^(https?://|data:)`)

// addMedia serves the file that a field names. A scene file is untrusted, so that file must have one of the extensions,
// and be in the scene's folder.
func (s *Site) addMedia(scene *scenefile.Scene, folder, group, field string, extensions ...string) (err error) {
	fields, _ := scene.Fields[group].(state.Fields)
	name, _ := fields[field].(string)
	if name == "" || webURL.MatchString(name) {
		return nil
	}
	data, isEmbedded := scene.Files[name]
	name = strings.ReplaceAll(name, `\`, "/")
	if !isEmbedded && !slices.Contains(extensions, strings.ToLower(path.Ext(name))) {
		err = errors.New("its name must end in " + strings.Join(extensions, ", "))
	} else if !isEmbedded {
		data, err = readAtMost(os.OpenInRoot(folder, name))
	}
	if err != nil {
		return fmt.Errorf("%s.%s %s: %w", group, field, name, err)
	}
	served := path.Join("models", group, path.Base(name))
	s.Files[served] = data
	fields[field] = escapePath(served)
	return nil
}

func escapePath(name string) string { return (&url.URL{Path: name}).EscapedPath() }
