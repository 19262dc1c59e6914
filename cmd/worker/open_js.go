package main

import (
	"bytes"
	"errors"

	"gnomon/internal/footprints"
	"gnomon/internal/scenefile"
	"gnomon/internal/state"
)

// open reads a scene file, or else GeoJSON.
func (j *job) open() (any, error) {
	text, err := j.read(j.URL, "", scenefile.MostBytes)
	if err != nil {
		return nil, err
	}
	scene, err := scenefile.Parse(text)
	if !errors.Is(err, scenefile.ErrGeoJSON) {
		return state.Fields{"scene": scene.Replacement(), "files": scene.Files}, err
	}
	found, err := footprints.Read(bytes.NewReader(text))
	buildings := []state.Fields{}
	for _, footprint := range found.List {
		for _, polygon := range footprint.Polygons {
			buildings = append(buildings, state.Fields{"footprint": polygon[0], "holes": polygon[1:], "height": footprint.HeightM, "minHeight": footprint.MinHeightM})
		}
	}
	return state.Fields{"buildings": buildings, "guessed": found.Guessed, "skipped": found.Skipped}, err
}
