// Package scenefile reads the files that users store a state in. docs/scenes.md describes them.
package scenefile

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gnomon/internal/state"
)

const (
	// Version is the newest format.
	Version = 1
	// MaxBytes includes the files inside.
	MaxBytes = 128 << 20
)

// ErrGeoJSON is what Parse makes of a file that has a type and no version.
var ErrGeoJSON = errors.New("it is GeoJSON, not a scene file")

// Scene is a part of the viewer's state.
type Scene struct {
	// Fields is what the file says, and State is that over the defaults.
	Fields state.Fields
	State  state.State
	// Files are those inside it, by the paths that its URLs name them with.
	Files map[string][]byte
}

// Parse names the line or the field that is wrong.
func Parse(file []byte) (scene Scene, err error) {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), file) // what does not decode is not JSON either
	if err := json.Unmarshal(text, &scene.Fields); err != nil {
		if syntax, is := errors.AsType[*json.SyntaxError](err); is {
			return scene, fmt.Errorf("not JSON, on line %d: %w", 1+bytes.Count(text[:max(syntax.Offset-1, 0)], []byte("\n")), err)
		}
		return scene, errors.New("it must be a JSON object")
	}
	switch version, isNumber := scene.Fields["version"].(float64); {
	case isNumber && version > Version:
		return scene, fmt.Errorf("it has version %g, and this Gnomon reads up to version %d", version, Version)
	case scene.Fields["type"] != nil:
		return scene, ErrGeoJSON
	case version != Version:
		return scene, fmt.Errorf(`it must have "version": %d`, Version)
	}
	if scene.Files, err = unpack(scene.Fields["files"]); err != nil {
		return scene, err
	}
	delete(scene.Fields, "version")
	delete(scene.Fields, "files")
	scene.State, err = state.New(time.Now()).Merged(scene.Fields)
	return scene, err
}

func unpack(value any) (map[string][]byte, error) {
	packed, isObject := value.(state.Fields)
	if value != nil && !isObject {
		return nil, errors.New("files must be an object")
	}
	files := map[string][]byte{}
	for path, content := range packed {
		text, isText := content.(string)
		data, err := base64.StdEncoding.DecodeString(text)
		if !fs.ValidPath(path) || !filepath.IsLocal(path) || !isText || err != nil {
			return nil, fmt.Errorf("files: %q must be a plain relative path with a file in base64", path)
		}
		files[path] = data
	}
	return files, nil
}

// Replacement returns the fields that turn any state into the scene's: what it
// leaves out goes back to its default, but for where the camera is and when.
func (s *Scene) Replacement() state.Fields {
	fields := s.State.Fields()
	for _, name := range []string{"camera", "fov", "time"} {
		if fields[name] = s.Fields[name]; fields[name] == nil {
			delete(fields, name)
		}
	}
	return fields
}
