package main

import (
	"bytes"
	"errors"

	"gnomon/internal/format/footprints"
	"gnomon/internal/state"
	"gnomon/internal/state/scenefile"
)

// open reads a scene file, or else GeoJSON.
func (j *job) open() (any, error) {
	text, err := j.read(j.URL, "", scenefile.MaxBytes)
	if err != nil {
		return nil, err
	}
	scene, err := scenefile.Parse(text)
	if !errors.Is(err, scenefile.ErrGeoJSON) {
		return state.Fields{"scene": scene.Replacement(), "files": scene.Files}, err
	}
	return footprints.ReadProposal(bytes.NewReader(text))
}
