package site

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gnomon/internal/state"
)

const (
	// sceneVersion is the format that docs/scenes.md describes.
	sceneVersion   = 1
	mostSceneBytes = 4 << 20
)

// sceneFile is a part of the viewer's state that a user has stored.
type sceneFile struct {
	// fields is what the file says, and state is that over the defaults.
	fields state.Fields
	state  state.State
}

func parseScene(file []byte) (scene sceneFile, err error) {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), file) // what does not decode is not JSON either
	if err := json.Unmarshal(text, &scene.fields); err != nil {
		if syntax, is := errors.AsType[*json.SyntaxError](err); is {
			return scene, fmt.Errorf("not JSON, on line %d: %w", 1+bytes.Count(text[:max(syntax.Offset-1, 0)], []byte("\n")), err)
		}
		return scene, errors.New("it must be a JSON object")
	}
	switch version, isNumber := scene.fields["version"].(float64); {
	case isNumber && version > sceneVersion:
		return scene, fmt.Errorf("it has version %g, and this Gnomon reads up to version %d", version, sceneVersion)
	case version != sceneVersion:
		return scene, fmt.Errorf(`it must have "version": %d`, sceneVersion)
	}
	delete(scene.fields, "version")
	scene.state, err = state.New(time.Now()).Merged(scene.fields)
	return scene, err
}
